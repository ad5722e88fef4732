// Bulk Data: one resource a line.
import type { Fact } from '../../../chart/facts.js';
import { fieldsOf } from '../../../common/json.js';
import { idInReference } from '../../../chart/references.js';
import type { CohortOptions } from '../options.js';
import { addBundle } from './bundle.js';
import { type Collection, withGap } from './collection.js';
import { GAP_OF_TYPE } from './gaps.js';

/** The most that is parsed at once, as a line or as a Bundle. */
export const LONGEST_JSON = 256 * 1024 * 1024;

const TYPE = /"resourceType"\s{0,9}:\s{0,9}"(\w+)"/;
const SUBJECT = /"subject"\s{0,9}:\s{0,9}\{[^{}]{0,300}?"reference"\s{0,9}:\s{0,9}"([^"]{1,300})"/;

export function parseJson(text: string): unknown {
  try {
    // Trimming also drops a byte-order mark.
    return JSON.parse(text.trim());
  } catch {
    return undefined;
  }
}

/** A broken Condition may have been someone's only history. In a file that stops mid-line, anyone's may have followed. */
function markLoss(line: string, endsFile: boolean, into: Collection): void {
  const gap = GAP_OF_TYPE.get(TYPE.exec(line)?.[1]);
  if (!gap) return;
  if (endsFile) into.sharedGaps = withGap(into.sharedGaps, gap);
  const id = idInReference(SUBJECT.exec(line)?.[1] ?? '', 'Patient');
  const member = id && into.member(id);
  if (member) member.gaps = withGap(member.gaps, gap);
}

export async function addNdjson(
  chunks: AsyncIterable<string>,
  path: string,
  into: Collection,
  options: CohortOptions,
): Promise<void> {
  let number = 0;
  const place = (): string => `${path}, line ${number}`;

  function addLine(line: string, endsFile: boolean): void {
    number++;
    const resource = parseJson(line);
    if (resource === undefined) {
      if (line.trim() === '') return;
      into.leaveOut(place, 'it is not one whole JSON value in UTF-8');
      markLoss(line, endsFile, into);
      return;
    }
    const facts: Fact[] = [];
    const owner = into.read(resource, facts, place);
    if (owner) {
      owner.isListed = true;
      into.keep(owner, facts);
    } else {
      // An export lists what it could not deliver as OperationOutcomes.
      const { resourceType } = fieldsOf(resource);
      if (resourceType !== 'Bundle' && resourceType !== 'OperationOutcome') return;
      addBundle(fieldsOf(resource), place(), into, options);
    }
  }

  let unfinished = '';
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n', start)) {
      addLine(unfinished + chunk.slice(start, end), false);
      unfinished = '';
      start = end + 1;
    }
    unfinished += chunk.slice(start);
    if (unfinished.length > LONGEST_JSON) throw new UnreadableFile(`line ${number + 1} is longer than 256 MB`);
  }
  addLine(unfinished, true);
}

/** A fault of one file, after which the others can still be read. */
export class UnreadableFile extends Error {}
