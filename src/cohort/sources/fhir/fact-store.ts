import type { Fact } from '../../../chart/facts.js';
import { ByteReader, ByteWriter, Vocabulary } from './bytes.js';
import { readFact, writeFact } from './fact-codec.js';
import { type Extent, SpillFile } from './spill-file.js';

/** Neighbouring patients share a shelf, so that facts in any order are written and read back in large blocks. */
const PATIENTS_A_SHELF = 256;
const BLOCK_BYTES = 30 * 1024;
const MEMORY_BYTES = 128 * 1024 * 1024;

interface Shelf {
  readonly writer: ByteWriter;
  readonly blocks: (Buffer | Extent)[];
}

/** Groups facts by patient, packed in memory up to a limit and on disk beyond it. Patients are numbered from 0. */
export class FactStore {
  private readonly vocabulary = new Vocabulary();
  private readonly shelves: (Shelf | undefined)[] = [];
  private readonly spill = new SpillFile();

  constructor(
    private readonly withSources: boolean,
    private room = MEMORY_BYTES,
  ) {}

  add(patient: number, facts: readonly Fact[]): void {
    const { writer, blocks } = (this.shelves[Math.floor(patient / PATIENTS_A_SHELF)] ??= {
      writer: new ByteWriter(this.vocabulary),
      blocks: [],
    });
    for (const fact of facts) {
      writer.byte(patient % PATIENTS_A_SHELF);
      const endAt = writer.count(0);
      writeFact(writer, fact, this.withSources);
      writer.amendCount(endAt, writer.length - endAt);
    }
    if (writer.length < BLOCK_BYTES) return;
    const block = writer.take();
    this.room -= block.length;
    blocks.push(this.room >= 0 ? Buffer.from(block) : this.spill.append(block));
  }

  /** The facts of each patient in turn. It empties the store. */
  *drain(patients: number): Generator<Fact[]> {
    for (let first = 0; first < patients; first += PATIENTS_A_SHELF) {
      const bytes = this.takeShelf(first / PATIENTS_A_SHELF);
      const reader = new ByteReader(bytes, this.vocabulary);
      const places = Array.from({ length: Math.min(PATIENTS_A_SHELF, patients - first) }, (): number[] => []);
      while (reader.at < bytes.length) {
        const own = places[reader.byte()];
        const next = reader.at + reader.count();
        own?.push(reader.at);
        reader.at = next;
      }
      for (const own of places) {
        yield own.map((at) => {
          reader.at = at;
          return readFact(reader);
        });
      }
    }
  }

  close(): void {
    this.spill.close();
  }

  private takeShelf(number: number): Buffer {
    const shelf = this.shelves[number];
    this.shelves[number] = undefined;
    if (!shelf) return Buffer.alloc(0);
    const blocks = shelf.blocks.map((block) => (Buffer.isBuffer(block) ? block : this.spill.read(block)));
    return Buffer.concat([...blocks, shelf.writer.take()]);
  }
}
