// What validate, recalibrate and fit share: a cohort, an outcome, and a file to write.
import { accessSync, constants, existsSync, realpathSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { fieldsOf, textOf } from '../common/json.js';
import { DERIVED_OUTCOMES, type ReadPatient } from '../cohort/sources/cohort-patient.js';
import { parseAnswer } from '../cohort/sources/tables/cell-text.js';
import { describeOutcome } from '../cohort/validation/outcome.js';
import { type Entrant, type Filter, gatherStudy, type Study } from '../cohort/validation/study.js';
import { INPUTS, isInputId } from '../chart/catalogue.js';
import { isExact } from '../common/range.js';
import type { Score } from '../scores/score.js';
import { readJson } from '../site/files.js';
import type { Site } from '../site/site.js';
import { addCohortOptions, type CohortFlags, openCohort } from './cohort-input.js';

export interface StudyFlags extends CohortFlags {
  readonly outcome: string;
  readonly outcomeIs?: string;
  readonly where?: Filter[];
  readonly seed: string;
  readonly format: 'text' | 'json';
}

function addFilter(text: string, earlier: Filter[] = []): Filter[] {
  const [, column, value] = /^([^=]+)=(.*)$/.exec(text) ?? [];
  if (column === undefined || value === undefined) throw new InvalidArgumentError('Write it as COLUMN=VALUE.');
  return [...earlier, { column: column.trim(), value }];
}

/** Words that a card will show. The limits are those of the stored formats. */
export const cardWords =
  (longest: number) =>
  (text: string): string => {
    if (text.trim() !== '' && text.length <= longest) return text.trim();
    throw new InvalidArgumentError(`Give 1 to ${longest} characters.`);
  };

export const addToList = (text: string, earlier: string[] = []): string[] => [
  ...new Set([
    ...earlier,
    ...text
      .toLowerCase()
      .split(',')
      .map((id) => id.trim()),
  ]),
];

export function addStudyOptions(command: Command): Command {
  command
    .argument('<path...>', 'CSV files, Bundles, or Bulk Data NDJSON (files or a folder)')
    .requiredOption('--outcome <name>', `a yes/no CSV column or, for FHIR, one of: ${DERIVED_OUTCOMES.join(', ')}`)
    .option('--outcome-is <words>', 'what that column means: one of those three, or your own words', cardWords(80))
    .option('--where <column=value>', 'use only these CSV rows (may be repeated)', addFilter)
    .option('--seed <text>', 'changes how patients are dealt into folds and samples', '1')
    .addOption(new Option('--format <format>', 'how to print the figures').choices(['text', 'json']).default('text'));
  return addCohortOptions(command, 'outcomes');
}

/** Fails before the cohort is read, and before an input could be overwritten. */
export function checkOutput(output: string, paths: readonly string[], { columns = [], config }: StudyFlags): void {
  const inputs = [...paths, ...columns, ...(config ? [config] : [])].filter((path) => existsSync(path));
  if (existsSync(output) && inputs.some((path) => realpathSync(path) === realpathSync(output))) {
    throw new Error(`${output} is one of the inputs. Name another file to write.`);
  }
  try {
    accessSync(dirname(output), constants.W_OK);
  } catch (cause) {
    throw new Error(`Cannot write ${output}: its folder is missing or read-only.`, { cause });
  }
}

export function scoreCalled({ scores }: Site, id: string): Score {
  const score = scores.find((other) => other.id === id.toLowerCase());
  if (score) return score;
  throw new Error(`There is no score "${id}". There are: ${scores.map((other) => other.id).join(', ')}.`);
}

function derivedEvent({ outcomes }: ReadPatient, { outcome, where }: StudyFlags): boolean | undefined {
  const name = DERIVED_OUTCOMES.find((derived) => derived === outcome.toLowerCase());
  if (!name) throw new Error(`For FHIR records, --outcome must be one of: ${DERIVED_OUTCOMES.join(', ')}.`);
  if (where) throw new Error('--where selects CSV rows, and FHIR records have no columns.');
  return outcomes?.[name];
}

/** What shaped the inputs besides the data, which a reader of the figures must know. */
function assumptionsOf({ description }: Site, { columns = [] }: StudyFlags): string[] {
  const assumed = Object.entries(description.chart.assume ?? {}).flatMap(([id, answer]) =>
    isInputId(id)
      ? [`Where the record is silent, ${INPUTS[id].label} is taken as “${INPUTS[id].answers?.[Number(answer)] ?? ''}”.`]
      : [],
  );
  const mapped = columns.map((path) =>
    `Read with ${basename(path)}. ${textOf(fieldsOf(readJson(path)).description) ?? ''}`.trim(),
  );
  return [...assumed, ...mapped];
}

export async function openStudy(paths: readonly string[], flags: StudyFlags, splitColumn?: string) {
  const columnNames = [
    flags.outcome,
    ...(flags.where ?? []).map(({ column }) => column),
    ...(splitColumn ? [splitColumn] : []),
  ];
  const { site, options, patients } = await openCohort(paths, flags, { extraColumns: [...new Set(columnNames)] });
  let followUpDays: number | undefined;

  function columnEvent(cell: string, position: number): boolean | undefined {
    const answer = parseAnswer(cell);
    if (answer) return isExact(answer) ? answer.low === 1 : undefined;
    const message = `"${flags.outcome}" is not yes or no; a columns file can map other answers`;
    if (cell !== '') options.onProblem({ place: `Patient ${position} of the input`, message, lost: true });
    return undefined;
  }

  async function* entrants(): AsyncGenerator<Entrant | null> {
    let position = 0;
    for await (const patient of patients) {
      position++;
      if ('skipped' in patient) {
        yield null;
        continue;
      }
      const { id, inputs, columns } = patient;
      if (!columns) followUpDays = options.followUpDays;
      const event = columns ? columnEvent(columns[flags.outcome] ?? '', position) : derivedEvent(patient, flags);
      yield { id, inputs, event, columns: columns ?? {} };
    }
  }

  async function gather<Kept>(keep: (entrant: Entrant) => Kept): Promise<Study<Kept>> {
    const outcome = describeOutcome(flags.outcome, flags.outcomeIs);
    const study = await gatherStudy(entrants(), {
      outcome,
      filters: flags.where,
      seed: flags.seed,
      keep,
      assumptions: assumptionsOf(site, flags),
    });
    // Only the patients tell whether the outcome was a column or was derived.
    return { ...study, outcome: describeOutcome(flags.outcome, flags.outcomeIs, followUpDays) };
  }

  return { site, gather };
}

export const asJson = (value: unknown): string => `${JSON.stringify(value, undefined, 2)}\n`;
