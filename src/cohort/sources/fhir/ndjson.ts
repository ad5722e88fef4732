// Bulk Data: one resource a line.
import { parseJson } from '../../../common/json-text.js';
import { listText } from '../../../common/text.js';
import { addBundle } from './bundle.js';
import { type Collection, isResource, NOT_A_RESOURCE, type Origin, type Resource } from './collection.js';
import type { Tally } from './exports.js';
import { gapsOf } from './gaps.js';
import { lossesReportedBy, lossOfLine, subjectsIn, typeOfFile } from './losses.js';

/** The most that is parsed at once, as a line or as a Bundle. */
export const LONGEST_JSON = 256 * 1024 * 1024;

/** A fault of one file, after which the others can still be read. */
export class UnreadableFile extends Error {}

export class NdjsonFile implements Origin, Tally {
  readonly folder: number | undefined;
  readonly types = new Map<string, number>();
  lines = 0;
  private number = 0;
  private holdsOtherJson = false;

  constructor(
    readonly path: string,
    private readonly into: Collection,
  ) {
    this.folder = into.exports.numberOf(path);
    into.exports.addTally(this);
  }

  readonly place = (): string => `${this.path}, line ${this.number}`;

  readonly onOwnerless = ({ resourceType }: Resource, matters: boolean): void => {
    if (matters) this.into.members.lose(gapsOf([resourceType]), 'everyone');
  };

  async read(chunks: AsyncIterable<string>): Promise<void> {
    let unfinished = '';
    for await (const chunk of chunks) {
      let start = 0;
      for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n', start)) {
        this.addLine(unfinished + chunk.slice(start, end), false);
        unfinished = '';
        start = end + 1;
      }
      unfinished += chunk.slice(start);
      if (unfinished.length > LONGEST_JSON) throw new UnreadableFile(`line ${this.number + 1} is longer than 256 MB`);
    }
    this.addLine(unfinished, true);
    // A file of other JSON altogether, such as an earlier result, is nobody's record.
    if (this.holdsOtherJson && (this.types.size > 0 || typeOfFile(this.path).length > 0)) this.loseTheRest();
  }

  /** More may have been in it, about anyone. */
  loseTheRest(): void {
    this.into.members.lose(gapsOf(typeOfFile(this.path, this.types.keys())), 'everyone');
  }

  private addLine(line: string, endsFile: boolean): void {
    this.number++;
    const value = parseJson(line);
    if (value === undefined && line.trim() === '') return;
    this.lines++;
    if (isResource(value)) {
      this.addResource(value);
      return;
    }
    const { into, path, types } = this;
    const why = value === undefined ? 'it is not one whole JSON value in UTF-8' : NOT_A_RESOURCE;
    into.reportLoss(this.place(), `left out: ${why}`);
    if (value !== undefined && subjectsIn(line).length === 0) {
      this.holdsOtherJson = true;
    } else {
      const { gaps, whose } = lossOfLine(line, path, types.keys(), endsFile && value === undefined);
      into.members.lose(gaps, whose);
    }
  }

  private addResource(resource: Resource): void {
    const { into, types } = this;
    const type = resource.resourceType;
    types.set(type, (types.get(type) ?? 0) + 1);
    const owned = into.read(resource, this);
    if (owned) {
      owned.owner.isListed = true;
      owned.owner.isSelfContained = false;
      into.keep(owned);
    } else if (type === 'Bundle') {
      addBundle(resource, this.place(), into, this.folder);
    } else if (type === 'OperationOutcome') {
      // An export lists what it could not deliver.
      for (const { gaps, whose } of lossesReportedBy(resource)) {
        into.reportLoss(this.place(), `the server could not export ${listText(gaps.map(({ label }) => label))}`);
        into.members.lose(gaps, whose);
      }
    }
  }
}
