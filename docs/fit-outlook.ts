// Writes models/outlook.json again from the public cohorts. docs/outlook.md has the method.
import { writeFileSync } from 'node:fs';
import { outlookFromCohorts } from './outlook-cohorts.js';

const folder = process.env.PROGNOSIS_DATA;
if (!folder)
  throw new Error('Set PROGNOSIS_DATA to the folder that holds cohorts/montefiore.csv and cohorts/stony-brook.csv.');
writeFileSync(
  new URL('../models/outlook.json', import.meta.url),
  `${JSON.stringify(await outlookFromCohorts(folder), undefined, 2)}\n`,
);
