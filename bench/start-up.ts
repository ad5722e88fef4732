import { timed } from './commands.js';
import { templates } from './hook.js';
import { alternate, type Row } from './measure.js';
import { covidRecords, requestOfSize, tenDayInpatient } from './records.js';
import { callHook, serve } from './servers.js';

export async function startUp(): Promise<Row[]> {
  const body = requestOfSize(covidRecords()[0] ?? tenDayInpatient(), templates, 300);
  async function toFirstCard(): Promise<number> {
    const started = performance.now();
    await using service = await serve();
    await callHook(service.url, body, 1);
    return performance.now() - started;
  }
  const { floor, ours, ratio } = await alternate(7, timed('-e', ''), toFirstCard);
  return [{ name: 'start to first card', ratio, detail: `${Math.round(ours - floor)} ms more than node -e ''` }];
}
