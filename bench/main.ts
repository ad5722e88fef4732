// npm run bench [section...]. Every figure is a ratio to a floor that is timed in the same run.
import { cpus } from 'node:os';
import { smartApp } from './app.js';
import { audit } from './audit.js';
import { cohort } from './cohort.js';
import { tables } from './cohort-tables.js';
import { fhirCost } from './fhir-cost.js';
import { hook, hookWithTokens } from './hook.js';
import type { Row } from './measure.js';
import { soak } from './soak.js';
import { startUp } from './start-up.js';
import { wardBoard } from './ward.js';

const SECTIONS: Record<string, () => Promise<Row[]>> = {
  hook,
  tokens: hookWithTokens,
  fhir: fhirCost,
  start: startUp,
  cohort,
  tables,
  audit,
  app: smartApp,
  ward: wardBoard,
  soak,
};

const asked = process.argv.slice(2);
console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model ?? 'an unknown processor'}\n`);
for (const name of asked.length > 0 ? asked : Object.keys(SECTIONS).filter((section) => section !== 'soak')) {
  const section = SECTIONS[name];
  if (!section) throw new Error(`There is no section "${name}". There are: ${Object.keys(SECTIONS).join(', ')}.`);
  for (const { name, ratio, detail } of await section())
    console.log(`${ratio.toFixed(2).padStart(6)}  ${name}: ${detail}`);
}
