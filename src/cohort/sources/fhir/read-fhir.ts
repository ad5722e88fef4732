import type { Chart } from '../../../chart/chart.js';
import { isJson, isList } from '../../../common/json.js';
import type { SourcedPatient } from '../cohort-patient.js';
import { errorCode, type InputFile, likelyBytes, openFile } from '../files.js';
import type { CohortOptions } from '../options.js';
import { addBundle } from './bundle.js';
import { Collection, NOT_A_RESOURCE, withGap } from './collection.js';
import { PART_FAILED } from './gaps.js';
import { roomFor } from './grouped-store.js';
import { addNdjson, LONGEST_JSON, parseJson, UnreadableFile } from './ndjson.js';
import { patientFromChart } from './patient.js';

/** With so many patients and not one resource of a type, the export probably left it out. */
const MANY_PATIENTS = 20;
const SILENCE_MEANS = { Condition: 'nobody has any history', Procedure: 'ventilation and dialysis may be missed' };
const TOO_LARGE = 'it is larger than 256 MB; export it as NDJSON, which has no limit';

async function addJson(
  chunks: AsyncIterable<string>,
  file: InputFile,
  into: Collection,
  options: CohortOptions,
): Promise<void> {
  let text = '';
  for await (const chunk of chunks) {
    text += chunk;
    if (Math.max(text.length, file.bytes) > LONGEST_JSON) throw new UnreadableFile(TOO_LARGE);
  }
  const value = parseJson(text);
  if (value === undefined)
    throw new UnreadableFile('it is not JSON in UTF-8; a file with one resource a line must be named .ndjson');
  const first = isList(value) ? value[0] : value;
  if (isJson(first) && first.resourceType !== undefined)
    addBundle(isList(value) ? value : first, file.path, into, options);
  // A folder may also hold a manifest or a configuration.
  else options.onProblem({ place: file.path, message: `passed over: ${NOT_A_RESOURCE}`, lost: file.isNamed });
}

async function addFile(
  file: InputFile,
  into: Collection,
  options: CohortOptions,
  onBytes: (count: number) => void,
): Promise<void> {
  const chunks = openFile(file, onBytes).setEncoding('utf8');
  try {
    await (file.format === 'json' ? addJson(chunks, file, into, options) : addNdjson(chunks, file.path, into, options));
  } catch (error) {
    if (!(error instanceof UnreadableFile) && error !== chunks.errored) throw error;
    const cause =
      error instanceof UnreadableFile
        ? error.message
        : errorCode(error).replace(/^Z_.*/, 'its gzip data is cut short or damaged');
    options.onProblem({ place: file.path, message: `not read in full: ${cause}`, lost: true });
    into.sharedGaps = withGap(into.sharedGaps, PART_FAILED);
  }
}

/** Files from different systems may each have a Patient "1". Their records must not be taken for one person's. */
function holdsTwoPeople({ facts }: Chart): boolean {
  const [first, ...copies] = facts.filter((fact) => fact.kind === 'patient');
  return copies.some(({ born, male }) => male !== first?.male || JSON.stringify(born) !== JSON.stringify(first?.born));
}

/** Nobody can be scored until every file has been read, since any of them may hold more of a patient's record. */
export async function* readFhir(
  files: readonly InputFile[],
  options: CohortOptions,
  onBytes: (count: number) => void,
): AsyncGenerator<SourcedPatient> {
  const collection = new Collection(options, roomFor(files.reduce((sum, file) => sum + likelyBytes(file), 0)));
  const warn = (message: string, lost: boolean): void => options.onProblem({ place: 'The input', message, lost });
  try {
    for (const file of files) await addFile(file, collection, options, onBytes);
    for (const [type, meaning] of collection.size >= MANY_PATIENTS ? Object.entries(SILENCE_MEANS) : []) {
      if (!collection.types.has(type))
        warn(`it holds no ${type}, so ${meaning}. Check that the type was exported`, false);
    }
    let strays = 0;
    for (const [{ id, number, isListed }, chart] of collection.charts()) {
      options.onProgress?.('Scoring', number / collection.size);
      if (!isListed) {
        strays++;
      } else if (holdsTwoPeople(chart)) {
        warn('two Patients with one id differ in sex or date of birth; score their files separately', true);
        yield { id, skipped: 'two different Patients have this id' };
      } else {
        yield patientFromChart(id, chart, options);
      }
    }
    if (strays > 0)
      warn(`some entries were passed over, being about ${strays} patient(s) that it does not hold`, false);
  } finally {
    collection.close();
  }
}
