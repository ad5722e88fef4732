// Ten minutes of mixed calls. Any error or refusal stops it.
import { templates, throughput } from './hook.js';
import { median, type Row } from './measure.js';
import { covidRecords, requestOfSize, withoutCovid } from './records.js';
import { serve } from './servers.js';

const SAMPLES = 40;
const SECONDS_A_SAMPLE = 15;

export async function soak(): Promise<Row[]> {
  await using service = await serve();
  const charts = covidRecords().flatMap((record) => [record, withoutCovid(record)]);
  const bodies = charts.flatMap((record) => [20, 300].map((size) => requestOfSize(record, templates, size)));
  const megabytes: number[] = [];
  let calls = 0;
  for (let sample = 0; sample < SAMPLES; sample++) {
    calls += SECONDS_A_SAMPLE * (await throughput(service.url, bodies, SECONDS_A_SAMPLE));
    const metrics = await (await fetch(`${service.url}/metrics`)).text();
    megabytes.push(Number(/^process_resident_memory_bytes (\d+)/m.exec(metrics)?.[1]) / 1e6);
  }
  const [early, late] = [median(megabytes.slice(4, 12)), median(megabytes.slice(-8))];
  const detail = `${Math.round(late)} MB resident in the last two minutes, ${Math.round(early)} MB in minutes 2 and 3; about ${Math.round(calls / 1000)},000 calls, no errors`;
  return [{ name: 'memory after a ten-minute soak', ratio: late / early, detail }];
}
