// Numbers, words and text, written one after another and read back in the same order.

const NOTHING = 0;
const SPELLED_OUT = 0xffff;
const FIRST_CAPACITY = 1024;

/** Words from a small set, such as concepts and units, are stored as their number in this list. */
export class Vocabulary {
  readonly words: (string | undefined)[] = [undefined];
  private readonly numbers = new Map<string, number>();

  /** Unknown units come from outside, so the list may fill up. */
  numberOf(word: string): number {
    const known = this.numbers.get(word);
    if (known !== undefined) return known;
    if (this.words.length >= SPELLED_OUT || word.length > 64) return SPELLED_OUT;
    this.numbers.set(word, this.words.length);
    return this.words.push(word) - 1;
  }
}

const viewOf = (bytes: Buffer): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export class ByteWriter {
  length = 0;
  private bytes = Buffer.allocUnsafeSlow(FIRST_CAPACITY);
  private view = viewOf(this.bytes);

  constructor(private readonly vocabulary: Vocabulary) {}

  byte(value: number): void {
    const at = this.reserve(1);
    this.view.setUint8(at, value);
  }

  number(value: number): void {
    const at = this.reserve(8);
    this.view.setFloat64(at, value, true);
  }

  /** Returns its place, for `amendCount`. */
  count(value: number): number {
    const at = this.reserve(4);
    this.amendCount(at, value);
    return at;
  }

  amendCount(at: number, value: number): void {
    this.view.setUint32(at, value, true);
  }

  word(word: string | undefined): void {
    const number = word === undefined ? NOTHING : this.vocabulary.numberOf(word);
    const at = this.reserve(2);
    this.view.setUint16(at, number, true);
    if (number === SPELLED_OUT) this.text(word);
  }

  text(text: string | undefined): void {
    this.byte(Number(text !== undefined));
    if (text === undefined) return;
    const countAt = this.count(0);
    const at = this.reserve(3 * text.length);
    this.length = at + this.bytes.write(text, at);
    this.amendCount(countAt, this.length - at);
  }

  /** What has been written, valid until the next write. The writer starts again. */
  take(): Buffer {
    const written = this.bytes.subarray(0, this.length);
    this.length = 0;
    return written;
  }

  private reserve(size: number): number {
    const at = this.length;
    this.length += size;
    if (this.length > this.bytes.length) {
      const larger = Buffer.allocUnsafeSlow(Math.max(this.length, 2 * this.bytes.length));
      this.bytes.copy(larger, 0, 0, at);
      this.bytes = larger;
      this.view = viewOf(larger);
    }
    return at;
  }
}

export class ByteReader {
  at = 0;
  private readonly view: DataView;

  constructor(
    private readonly bytes: Buffer,
    private readonly vocabulary: Vocabulary,
  ) {
    this.view = viewOf(bytes);
  }

  byte(): number {
    return this.view.getUint8(this.at++);
  }

  number(): number {
    return this.view.getFloat64((this.at += 8) - 8, true);
  }

  count(): number {
    return this.view.getUint32((this.at += 4) - 4, true);
  }

  word(): string | undefined {
    const number = this.view.getUint16((this.at += 2) - 2, true);
    return number === SPELLED_OUT ? this.text() : this.vocabulary.words[number];
  }

  text(): string | undefined {
    if (this.byte() === 0) return undefined;
    const size = this.count();
    return this.bytes.toString('utf8', this.at, (this.at += size));
  }
}
