import { writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Command } from 'commander';
import { enterIn, MarkSheet } from '../../cohort/validation/marks.js';
import { VERSION } from '../../site/files.js';
import { modelsOf } from '../../site/models.js';
import {
  addStudyOptions,
  addToList,
  asJson,
  checkOutput,
  openStudy,
  scoreCalled,
  type StudyFlags,
} from '../study-input.js';

interface Flags extends StudyFlags {
  readonly score?: string[];
  readonly report?: string;
}

async function run(paths: string[], flags: Flags): Promise<void> {
  if (flags.report) checkOutput(flags.report, paths, flags);
  const { site, gather } = await openStudy(paths, flags);
  const scores = flags.score?.map((id) => scoreCalled(site, id)) ?? site.scores;
  const sheets = scores.map((score) => {
    const { scorecard, calibration } = modelsOf(site.description, score.id);
    return new MarkSheet(score, [...(scorecard?.fingerprints ?? []), ...(calibration?.fingerprints ?? [])]);
  });
  const { validate } = await import('../../cohort/validation/validate.js');
  const validation = validate(sheets, await gather(enterIn(sheets)));

  if (flags.report) {
    const { validationPage } = await import('../../cohort/report/page.js');
    const source = [
      ...paths.slice(0, 3).map((path) => basename(resolve(path))),
      ...(paths.length > 3 ? ['…'] : []),
    ].join(', ');
    const date = new Date().toISOString().slice(0, 10);
    writeFileSync(flags.report, validationPage(validation, { source, date, version: VERSION }));
    console.error(`Wrote ${flags.report}.`);
  }
  const { validationText } = await import('../../cohort/report/text.js');
  process.stdout.write(flags.format === 'json' ? asJson(validation) : validationText(validation));
}

export default function validateCommand(command: Command): void {
  addStudyOptions(command)
    .summary('measure how well the scores predict an outcome in your own patients')
    .description(
      'Scores every patient at presentation and gives, for each score, its AUROC, calibration, risk by band, cut-offs and decision curve, by sex and age too, and compares the scores on the same patients.',
    )
    .option('--score <ids>', 'only these scores, separated by commas', addToList)
    .option('--report <file>', 'also write a self-contained HTML report')
    .addHelpText(
      'after',
      `
Examples:
  prognosis-cds validate export/ --outcome critical-illness --report report.html
  prognosis-cds validate cohort.csv --outcome died --score 4c --where year=2024`,
    )
    .action(run);
}
