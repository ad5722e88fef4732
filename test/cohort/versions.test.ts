import { describe, expect, it } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { covid, patient, searchset } from '../support/resources.js';
import { ndjson, read, type Read, readPaths } from './read.js';
import { about, crp, everyone, exportIn, lacks, lostAt } from './two-patients.js';

/** Each patient also has a CRP of 20 from before this one. */
const result = (value: number, fields: object = {}) => ndjson([crp(value, { id: 'x', ...fields })]);
const deleting = (url: string) =>
  ndjson([{ resourceType: 'Bundle', type: 'transaction', entry: [{ request: { method: 'DELETE', url } }] }]);
const manifest = (day: number, host = 'ehr') => ({
  transactionTime: `2024-06-${day}T00:00:00Z`,
  request: `https://${host}.example.org/fhir/Group/${day}/$export`,
  output: [],
});
const version = (versionId: string) => ({ meta: { versionId } });
const updated = (lastUpdated: string) => ({ meta: { lastUpdated } });
const crps = ({ patient: one }: Read) => [one('p1').inputs.crp?.low, one('p2').inputs.crp?.low];

/** The same must come of the files in either order. */
async function readBothWays(files: Record<string, unknown>, base = 'base/'): Promise<Read> {
  const all = { ...exportIn(base), ...files };
  const folder = scratchFolder(all);
  const forwards = await readPaths(folder, Object.keys(all));
  const backwards = await readPaths(folder, Object.keys(all).reverse());
  expect([crps(backwards), lacks(backwards)]).toEqual([crps(forwards), lacks(forwards)]);
  return forwards;
}

describe('of two versions of a result', () => {
  it.each([
    ['versionId', { 'a/o.ndjson': result(5, version('10')), 'b/o.ndjson': result(300, version('9')) }],
    ['versionId, in one file', { 'base/o.ndjson': result(300, version('1')) + result(5, version('2')) }],
    [
      'versionId, against the folders’ names',
      { '1/o.ndjson': result(5, version('2')), '2/o.ndjson': result(300, version('1')) },
    ],
    [
      'lastUpdated',
      {
        'base/a.ndjson': result(5, updated('2024-06-15T07:30:00-04:00')),
        'base/b.ndjson': result(300, updated('2024-06-15T11:10:00Z')),
      },
    ],
    [
      'versionId, in Bundles',
      {
        'a.json': searchset([crp(5, { id: 'x', ...version('2') })]),
        'b.json': searchset([crp(300, { id: 'x', ...version('1') })]),
      },
    ],
    [
      'the manifests',
      {
        'new/o.ndjson': result(5),
        'new/manifest.json': manifest(16),
        'old/o.ndjson': result(300),
        'old/manifest.json': manifest(15),
      },
    ],
    ['the folders’ numbers', { 'export-10/o.ndjson': result(5), 'export-9/o.ndjson': result(300) }],
    ['the folders’ dates', { '2024-07-01/o/1.ndjson': result(5), '2024-06-30/o/2.ndjson': result(300) }],
  ])('the newer counts, by %s', async (_, files) => {
    const found = await readBothWays(files);
    expect([crps(found), found.problems]).toEqual([[5, 20], []]);
  });

  it.each([
    ['in a later export', { '1/o.ndjson': result(300), '2/o.ndjson': result(300, { status: 'entered-in-error' }) }],
    [
      'in the same',
      { 'base/o.ndjson': result(300, version('1')) + result(300, { status: 'cancelled', ...version('2') }) },
    ],
  ])('one that withdraws it counts, %s', async (_, files) => {
    expect(crps(await readBothWays(files))).toEqual([20, 20]);
  });

  it('one that is malformed does not hide the other', async () => {
    const found = await readBothWays({ '1/o.ndjson': result(300), '2/o.ndjson': result(5, { status: 7 }) });
    expect([crps(found), lacks(found)]).toEqual([[300, 20], { p1: 'malformed', p2: '' }]);
  });

  it.each([
    ['april', 'march'],
    ['01-07-2024', '30-06-2024'],
  ])('neither is trusted when nothing shows whether %s or %s is the later', async (one, other) => {
    const found = await readBothWays({ [`${one}/o.ndjson`]: result(5), [`${other}/o.ndjson`]: result(300) });
    expect([lacks(found), lostAt(found)]).toEqual([{ p1: 'malformed', p2: '' }, ['The input']]);
  });

  it('identical ones need no order', async () => {
    const found = await readBothWays(exportIn('copy/'));
    expect([lacks(found), found.problems]).toEqual([everyone(''), []]);
  });

  it('the newer may give it to another patient', async () => {
    const files = { '1/o.ndjson': result(300), '2/o.ndjson': result(300, about('p2')) };
    expect(crps(await readBothWays(files, '1/'))).toEqual([20, 300]);
  });

  it('both stand if they come from two servers', async () => {
    const files = { '1/o.ndjson': result(300), '2/o.ndjson': result(5, about('p2')) };
    const found = await readBothWays({
      ...files,
      '1/manifest.json': manifest(15),
      '2/manifest.json': manifest(16, 'other'),
    });
    expect(crps(found)).toEqual([300, 5]);
  });

  it('both stand if their exports have no patient in common', async () => {
    const site = (id: string, value: number) =>
      ndjson([patient(45, { id }), covid(6, about(id))]) + result(value, about(id));
    expect(crps(await read({ 'site-1/a.ndjson': site('p1', 300), 'site-2/a.ndjson': site('p2', 5) }))).toEqual([
      300, 5,
    ]);
  });
});

describe('a deletion', () => {
  it.each(['Observation/x', 'https://ehr.example.org/fhir/Observation/x', 'Observation/x/_history/2'])(
    'of %s takes the result out',
    async (url) => {
      const found = await readBothWays({ '1/o.ndjson': result(300), '2/deleted/Bundle.ndjson': deleting(url) });
      expect([crps(found), found.problems]).toEqual([[20, 20], []]);
    },
  );

  it.each([
    ['that a later export restores', { '1/deleted/d.ndjson': deleting('Observation/x') }],
    ['of another type', { '3/d.ndjson': deleting('Condition/x') }],
    ['on another server', { '3/d.ndjson': deleting('Observation/x'), '3/manifest.json': manifest(16, 'other') }],
  ])('leaves a result %s', async (_, files) => {
    const found = await readBothWays({ '2/o.ndjson': result(300), '2/manifest.json': manifest(15), ...files });
    expect(crps(found)).toEqual([300, 20]);
  });

  it('by a search leaves the type in doubt', async () => {
    const found = await readBothWays({ '2/d.ndjson': deleting('Observation?identifier=7') });
    expect([lacks(found), lostAt(found)]).toEqual([everyone('results'), ['2/d.ndjson, line 1']]);
  });

  it('of a Patient leaves nobody to score', async () => {
    const found = await read({ ...exportIn('1/'), '2/d.ndjson': deleting('Patient/p2') });
    expect(lacks(found)).toEqual({ p1: '', p2: 'the Patient was deleted' });
  });
});

describe('a Patient with another date of birth', () => {
  const numbered = (value: string, versionId: string) => ({ identifier: [{ value }], ...version(versionId) });
  const twice = (first: object, second: object) =>
    read({ '1/a.ndjson': ndjson([patient(45, first), covid()]), '2/a.ndjson': ndjson([patient(54, second)]) });

  it('is a correction when it is a later version', async () => {
    expect((await twice(numbered('7', '1'), numbered('7', '2'))).patient().inputs.age?.low).toBe(54);
  });

  it.each([
    ['only its folder is later', {}, {}],
    ['its identifier differs', numbered('7', '1'), numbered('8', '2')],
  ])('is someone else when %s', async (_, first, second) => {
    expect(lacks(await twice(first, second))).toEqual({ p1: 'two different Patients have this id' });
  });
});
