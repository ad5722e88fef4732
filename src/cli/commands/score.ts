import { once } from 'node:events';
import { type Command, Option } from 'commander';
import { type InputId, INPUTS } from '../../chart/catalogue.js';
import type { ResultFormat } from '../../cohort/output/format.js';
import { isInOtherHalf, type SourcedPatient } from '../../cohort/sources/cohort-patient.js';
import type { CohortOptions } from '../../cohort/sources/options.js';
import { serviceOf } from '../../site/site.js';
import { addCohortOptions, type OpenCohort, openCohort } from '../cohort-input.js';
import { formatOf, type ResultFlags, resultOf } from '../score/results.js';
import { isWorthTwoThreads, SecondThread } from '../score/second-thread.js';

interface Flags extends ResultFlags {
  readonly server?: string;
  readonly patient?: string[];
}

const WRITE_AT = 64 * 1024;

const HELP = `
What it reads, with or without .gz, from files or folders:
  .json              a FHIR R4 Bundle of any type, about one patient or many
  .ndjson, .jsonl    Bulk Data: one resource a line, in any order and any number of files
  .csv, .tsv, .xlsx  patients with COVID-19, under headers such as
                     MRN, age, SpO2, HR, on-oxygen, CRP [mg/L]. With a "time" column, a patient
                     may have many rows, or one row a measurement (name, value, unit)

Where a measurement is missing, each score comes as its lowest and highest
possible result. Patients without current COVID-19, or under 18, are listed as skipped.
For records of past illness use --as-of presentation, which takes the first values of
each patient's first episode, as the papers did.

Examples:
  prognosis-cds examples --save examples && prognosis-cds score examples/bundles
  prognosis-cds score examples/bundles/severe.json --explain
  prognosis-cds score export/ --as-of presentation --format csv > scores.csv
  prognosis-cds score ward.csv --columns ward.columns.json --format json
  PROGNOSIS_FHIR_TOKEN=... prognosis-cds score --server https://ehr.example.org/fhir --patient 123

Exit code: 0 all was read; 2 some input was left out, and the rest scored; 1 it could not run.`;

function sourceOf(paths: string[], flags: Flags): Parameters<typeof openCohort>[0] {
  const { server: url, patient: patientIds } = flags;
  if (url === undefined && !patientIds && paths.length > 0) return paths;
  if (url === undefined || !patientIds || paths.length > 0) {
    throw new Error('Name files or folders to score, or else both --server and --patient. Add --help for examples.');
  }
  return async function* (options: CohortOptions): AsyncGenerator<SourcedPatient> {
    const { readServer } = await import('../../cohort/sources/fhir/server.js');
    const { queries } = serviceOf(options.site, flags.service, '--service');
    yield* readServer({ url, patientIds, queries, token: process.env.PROGNOSIS_FHIR_TOKEN?.trim() }, options);
  };
}

async function print({ patients, report }: OpenCohort, format: ResultFormat, second?: SecondThread): Promise<number> {
  let text = '';
  let scored = 0;
  for await (const patient of patients) {
    const { isScored, row } =
      second && isInOtherHalf(patient) ? await second.resultFor(patient.id) : resultOf(patient, format);
    if (isScored) scored++;
    text += format.add(row);
    if (text.length < WRITE_AT) continue;
    if (process.stdout.isTTY) report.clearBar();
    if (!process.stdout.write(text)) await once(process.stdout, 'drain');
    text = '';
  }
  await second?.expectNoMore();
  process.stdout.write(text + (format.end?.() ?? ''));
  return scored;
}

async function run(paths: string[], flags: Flags): Promise<void> {
  if (flags.explain && flags.format === 'csv') throw new Error('--explain needs --format table or json.');
  const absent = new Set<string>();
  const onAbsent = (history: readonly InputId[]): void => history.forEach((id) => absent.add(INPUTS[id].label));
  const source = sourceOf(paths, flags);
  const isShared = paths.length > 0 && isWorthTwoThreads(paths);
  const cohort = await openCohort(source, flags, {
    onAbsent: flags.format === 'table' ? onAbsent : undefined,
    half: isShared ? 0 : undefined,
  });
  const format = await formatOf(flags, cohort.site);
  const { clock, onProblem } = cohort.options;
  const second = isShared ? new SecondThread({ paths, flags, clock }, onProblem) : undefined;
  const scored = await print(cohort, format, second).finally(() => second?.close());
  if (absent.size > 0) console.log(`Taken as absent, having no column: ${[...absent].join(', ')}.`);
  if (scored === 0 && flags.format === 'table' && (flags.asOf ?? 'now') === 'now' && !process.exitCode) {
    cohort.report.say(
      'For records of past illness, add --as-of presentation. "check" shows codes that are not mapped.',
    );
  }
}

export default function score(command: Command): void {
  command
    .summary('score patients from Bundles, Bulk Data, tables or a FHIR server')
    .description('Scores one patient or a whole cohort, with the same code that serves the cards.')
    .argument('[paths...]', 'files or folders')
    .addOption(
      new Option('--format <format>', 'json is one line a patient').choices(['table', 'json', 'csv']).default('table'),
    )
    .option('--explain', 'show each input, where it came from and what it adds')
    .option('--service <id>', 'the scores of this service, such as news2 (default: the combined card’s)');
  addCohortOptions(command, 'now')
    .option('--server <url>', 'read from this FHIR server, with the token in PROGNOSIS_FHIR_TOKEN if it is set')
    .option('--patient <id...>', 'the patients to read from the server')
    .addHelpText('after', HELP)
    .action(run);
}
