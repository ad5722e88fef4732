// The SMART app in Chromium, timed inside the page. Its yardsticks are budgets, so a ratio under 1 meets the target.
import type { FhirResource } from 'fhir/r4.js';
import { chromium, type Page } from 'playwright-core';
import { TESTS } from '../src/demo/patients/codes.js';
import { type RunningDemo, startDemo } from '../src/demo/start.js';
import { chromiumOptions } from '../test/browser/chromium.js';
import { median, type Row } from './measure.js';
import { type PatientRecord, tenDayInpatient } from './records.js';

const FIRST_RESULT_MS = 300;
const FRAME_MS = 1000 / 60;
const LAUNCHES = 7;
const ANSWERS = 6;

/** With air or oxygen never charted, so that there is a question to answer. */
function longStay(): PatientRecord {
  const { id, resources } = tenDayInpatient();
  const isOxygenFlow = (resource: FhirResource): boolean =>
    resource.resourceType === 'Observation' && resource.code.coding?.[0]?.code === TESTS['oxygen-flow'][0].code;
  return { id, resources: resources.filter((resource) => !isOxygenFlow(resource)) };
}

/** Runs in the page: marks the end of the frame that first shows the verdict. */
function markFirstResult(): void {
  new MutationObserver((_, observer) => {
    if (!document.querySelector('.verdict')) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => performance.mark('first-result')));
  }).observe(document, { childList: true, subtree: true });
}

/** Runs in the page: from the token to that mark, less any time during which a FHIR request was under way. */
function timeBeyondFhir(): number {
  const shown = performance.getEntriesByName('first-result')[0]?.startTime ?? NaN;
  const requests = performance.getEntriesByType('resource') as PerformanceResourceTiming[];
  let reached = requests.find(({ name }) => name.endsWith('/auth/token'))?.responseEnd ?? NaN;
  let ours = 0;
  for (const { name, startTime, responseEnd } of requests) {
    if (!name.includes('/fhir/') || responseEnd > shown) continue;
    ours += Math.max(0, startTime - reached);
    reached = Math.max(reached, responseEnd);
  }
  return ours + shown - reached;
}

/** Runs in the page: from a click to the new figures, laid out. */
async function timeAnswer(turn: number): Promise<number> {
  const scores = document.querySelector('.scores') as HTMLElement;
  const changed = new Promise((resolve) => {
    new MutationObserver(resolve).observe(scores, { characterData: true, subtree: true });
  });
  const started = performance.now();
  document.querySelectorAll<HTMLElement>('.questions [data-input="on-oxygen"] .answers button')[turn % 2]?.click();
  await changed;
  scores.getBoundingClientRect();
  return performance.now() - started;
}

async function timeLaunch(page: Page, { url }: RunningDemo, patientId: string) {
  const reply = await fetch(`${url}/demo/patients/${patientId}/launch`, { method: 'POST' });
  const { launch } = (await reply.json()) as { launch: string };
  await page.addInitScript(markFirstResult);
  await page.goto(`${url}/app/launch?iss=${url}/fhir&launch=${launch}`, { waitUntil: 'commit' });
  await page.locator('.plot').waitFor();
  const firstResult = await page.evaluate(timeBeyondFhir);
  const answers: number[] = [];
  for (let turn = 0; turn < ANSWERS; turn++) {
    await page.waitForTimeout(100);
    answers.push(await page.evaluate(timeAnswer, turn));
  }
  return { firstResult, answers };
}

function rowOf(name: string, budget: number, times: readonly number[], more = ''): Row {
  const detail = `median ${median(times).toFixed(1)} ms, worst ${Math.max(...times).toFixed(1)} ms${more}`;
  return { name, ratio: median(times) / budget, detail: `${detail}, against ${budget.toFixed(0)} ms` };
}

export async function smartApp(): Promise<Row[]> {
  const browser = await chromium.launch(chromiumOptions());
  const demo = await startDemo(0);
  try {
    const { id, resources } = longStay();
    for (const resource of resources) demo.store.put(resource);
    const rows: Row[] = [];
    for (const [patientId, label] of [
      ['si-units', 'first day'],
      [id, 'ten days, hourly'],
    ] as const) {
      const runs = [];
      for (let round = 0; round < LAUNCHES; round++) {
        // A new profile each time, so nothing is cached or compiled.
        const page = await browser.newPage();
        runs.push(await timeLaunch(page, demo, patientId));
        await page.close();
      }
      const first = `, first of a launch ${median(runs.map(({ answers }) => answers[0] ?? NaN)).toFixed(1)} ms`;
      rows.push(
        rowOf(
          `app, token to first result beyond the FHIR calls (${label})`,
          FIRST_RESULT_MS,
          runs.map((run) => run.firstResult),
        ),
        rowOf(
          `app, an answer to the new result (${label})`,
          FRAME_MS,
          runs.flatMap((run) => run.answers),
          first,
        ),
      );
    }
    return rows;
  } finally {
    await Promise.all([browser.close(), demo.close()]);
  }
}
