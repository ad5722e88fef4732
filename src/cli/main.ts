#!/usr/bin/env node
import { readdirSync } from 'node:fs';
import { Command } from 'commander';
import { VERSION } from '../site/files.js';

const program = new Command('prognosis-cds')
  .description(
    'Prognostic scores for adults with COVID-19, from the FHIR record: as a CDS Hooks service and for whole cohorts.',
  )
  .version(VERSION)
  .showHelpAfterError('Add --help to see how it is used.')
  .addHelpText(
    'after',
    `
To begin:
  prognosis-cds demo                  the whole product, with synthetic patients
  prognosis-cds examples              their cards, in the terminal
  prognosis-cds serve                 the service, for an EHR
  prognosis-cds help export           how to fetch your own patients, to validate on
  prognosis-cds help score            what a command does, with examples`,
  );

// Each file in commands/ is a command. Only the one asked for is loaded, so none pays for another's libraries.
const names = readdirSync(new URL('commands', import.meta.url)).flatMap(
  (file) => /^([a-z-]+)\.js$/.exec(file)?.[1] ?? [],
);
const asked = names.filter((name) => name === process.argv[2]);
for (const name of asked.length > 0 ? asked : names.sort()) {
  const file = (await import(`./commands/${name}.js`)) as { default: (command: Command) => void };
  file.default(program.command(name).option('--config <file>', 'the configuration file (JSON)'));
}

// A reader such as `head` may close the pipe early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  console.error(`prognosis-cds: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
