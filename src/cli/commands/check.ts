import { existsSync, writeFileSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { mappingTemplate } from '../../cohort/check/mapping-template.js';
import { reportText } from '../../cohort/check/report-text.js';
import { mostFrequent, Survey } from '../../cohort/check/survey.js';
import { addCohortOptions, type CohortFlags, openCohort, wholeNumber } from '../cohort-input.js';

interface Flags extends CohortFlags {
  readonly format: 'text' | 'json';
  readonly top: number;
  readonly writeMappings?: string;
}

const HELP = `
It reads what "score" reads. The data need not hold anyone with COVID-19.

The first day at a new site:
  prognosis-cds check export/ --write-mappings site.mappings.json
  (fill in site.mappings.json, and list it under "mappings" in site.json)
  prognosis-cds check export/ --config site.json`;

async function run(paths: string[], flags: Flags): Promise<void> {
  const { writeMappings: path, top } = flags;
  if (path !== undefined && existsSync(path)) {
    throw new Error(`${path} exists, and may have been filled in. Name a new file; a site can list several.`);
  }
  const cohort = await openCohort(paths, flags, {
    onResource: (resource, facts) => survey.addResource(resource, facts),
  });
  const survey: Survey = new Survey(cohort.site);
  for await (const patient of cohort.patients) survey.addPatient(patient);

  const report = survey.report();
  const json = (value: object): string => JSON.stringify(value, undefined, 2);
  console.log(
    flags.format === 'json'
      ? json({ ...report, unmappedCodes: mostFrequent(report.unmappedCodes, top) })
      : reportText(report, top),
  );
  if (path === undefined) return;
  writeFileSync(path, `${json(mappingTemplate(report))}\n`, { flag: 'wx' });
  cohort.report.say(`Wrote ${path}. Fill it in, list it under "mappings" in the configuration, and check again.`);
}

export default function check(command: Command): void {
  command
    .summary('see how well a site’s data can be read, and what to map')
    .description(
      'Reports how often each input is found and each score is complete, which codes and units are unmapped, and which units look wrong.',
    )
    .argument('<paths...>', 'files or folders: Bundles, Bulk Data NDJSON or CSV')
    .option('--write-mappings <file>', 'write a mapping file to fill in')
    .option('--top <n>', 'how many codes of each kind to list', wholeNumber, 10)
    .addOption(new Option('--format <format>', 'how to print the report').choices(['text', 'json']).default('text'));
  addCohortOptions(command, 'presentation').addHelpText('after', HELP).action(run);
}
