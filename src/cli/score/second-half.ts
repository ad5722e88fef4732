// What runs on the second thread.
import { on } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { isInOtherHalf } from '../../cohort/sources/cohort-patient.js';
import { type CohortOptions, type InputProblem, readCohort } from '../../cohort/sources/index.js';
import { readConfig } from '../../site/config.js';
import { loadSite } from '../../site/load.js';
import { formatOf, resultOf } from './results.js';
import type { SharedResult, Task } from './second-thread.js';

const BATCH_SIZE = 256;

const { paths, flags, clock } = workerData as Task;
const port = parentPort as MessagePort;
const permits = on(port, 'message');
const site = await loadSite(readConfig(flags.config));
const format = await formatOf(flags, site);
const batch: SharedResult[] = [];
const problems: InputProblem[] = [];

async function sendBatch(): Promise<void> {
  await permits.next();
  port.postMessage(batch.splice(0));
}

// The first thread meets the same problems in the files, but not those in this half's charts.
let isScoring = false;
const options: CohortOptions = {
  site,
  clock,
  half: 1,
  onProblem(problem) {
    if (isScoring) problems.push(problem);
  },
  onProgress: (stage) => (isScoring = stage === 'Scoring'),
};

for await (const patient of readCohort(paths, options)) {
  if (isInOtherHalf(patient)) continue;
  if (batch.push({ problems: problems.splice(0), ...resultOf(patient, format) }) === BATCH_SIZE) await sendBatch();
}
if (batch.length > 0) await sendBatch();
await sendBatch();
