// On a server of our own only: an export is too much to ask of a shared one.
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { runExport } from '../../src/bulk/export.js';
import { pastAdmissions } from '../../src/demo/bulk/past-admissions.js';
import { patientIdOf } from '../../src/demo/fhir/store.js';
import { ndjson, readPaths } from '../cohort/read.js';
import { scratchFolder } from '../support/cli.js';
import { startHapi } from './local-server.js';
import { Workspace } from './workspace.js';

/** The server chooses its own. */
const withoutIds = (key: string, value: unknown): unknown => (key === 'source' ? undefined : value);

it.skipIf(process.env.FHIR_BASE_URL)(
  'exports a Group, and every Patient, that read as the records that were put there',
  async () => {
    const { base, stop } = await startHapi();
    onTestFinished(stop);
    const workspace = new Workspace(base);
    const all = pastAdmissions();
    const ventilated = all.filter(({ resourceType }) => resourceType === 'Procedure').map(patientIdOf);
    const records = [...ventilated.slice(0, 2), 'synthetic-past-001'].map((id) =>
      all.filter((one) => patientIdOf(one) === id),
    );
    const references: string[] = [];
    for (const record of records) references.push((await workspace.create(record))[0] ?? '');
    const member = references.slice(0, 2).map((reference) => ({ entity: { reference } }));
    const [group = ''] = await workspace.create([{ resourceType: 'Group', type: 'person', actual: true, member }]);

    const folder = scratchFolder({
      'two.ndjson': ndjson(records.slice(0, 2).flat()),
      'three.ndjson': ndjson(records.flat()),
    });
    async function summary(name: string) {
      const { patients, problems } = await readPaths(folder, [name], { clock: 'presentation', followUpDays: 28 });
      const read = patients.map((one) =>
        JSON.stringify('skipped' in one ? expect.unreachable(one.skipped) : [one.inputs, one.outcomes], withoutIds),
      );
      return { read: read.sort(), problems };
    }
    // HAPI asks for two minutes between polls.
    const options = {
      base,
      since: undefined,
      credentials: undefined,
      patience: { firstWaitMs: 500, longestWaitMs: 1000 },
      onNews: () => undefined,
    };
    await runExport({ ...options, group: group.replace('Group/', ''), output: join(folder, 'group') });
    await runExport({ ...options, group: undefined, output: join(folder, 'everyone') });
    expect(await summary('group')).toEqual(await summary('two.ndjson'));
    expect(await summary('everyone')).toEqual(await summary('three.ndjson'));

    for (const resource of (records[0] ?? []).filter(
      ({ resourceType }) => !['Observation', 'Condition'].includes(resourceType),
    ))
      expect(await workspace.errorsIn(resource)).toEqual([]);
  },
);
