import { expect, it } from 'vitest';
import { searchset } from '../support/resources.js';
import { read } from './read.js';
import { crp, everyone, lacks, lostAt, RECORDS } from './two-patients.js';

const SEARCH = 'https://ehr.example.org/fhir/Observation?patient=p1&code=a,b';
const rest = { 'rest.json': searchset([...RECORDS.Patient, ...RECORDS.Condition]) };
/** Newest first, so the value at presentation, 30, is on the last page. */
const RESULTS = [crp(10, {}, 1), crp(20, {}, 2), crp(30, {}, 5)];

type Links = Partial<Record<'self' | 'next' | 'previous', string | false>>;
const numbered = (page: number): string => (page === 1 ? SEARCH : `${SEARCH}&page=${page}`);
const opaque = (page: number): string => `https://ehr.example.org/fhir?cursor=${'xyz'[page - 1] ?? ''}`;

function pages(linksOf: (page: number) => Links, total?: number): [string, object][] {
  return RESULTS.map((result, index) => {
    const link = Object.entries(linksOf(index + 1)).flatMap(([relation, url]) => (url ? { relation, url } : []));
    return [`${'cab'[index] ?? ''}.json`, { ...searchset([result]), link, total }];
  });
}

const STYLES = {
  'numbered links': pages((page) => ({ self: numbered(page), next: page < 3 && numbered(page + 1) })),
  'links that are spelt two ways': pages((page) => ({
    self: numbered(page)
      .replace('https://ehr.example.org', 'http://inner:8080')
      .replace('patient=p1&code=a,b', 'code=a%2Cb&patient=p1'),
    next: page < 3 && numbered(page + 1),
  })),
  'cursors and a total': pages((page) => ({ self: opaque(page), next: page < 3 && opaque(page + 1) }), 3),
  'links back': pages((page) => ({
    self: opaque(page),
    next: page < 3 && `/next/${page}`,
    previous: page > 1 && opaque(page - 1),
  })),
  'next links and a total': pages((page) => ({ next: page < 3 && opaque(page + 1) }), 3),
  'a total alone': pages(() => ({}), 3),
};

it.each(Object.entries(STYLES))('reads every page of a search with %s as whole', async (_, files) => {
  const again = { 'again.json': files[1]?.[1] };
  const result = await read({ ...rest, ...Object.fromEntries(files), ...again }, { clock: 'presentation' });
  expect([result.patient().inputs.crp?.low, lacks(result), result.problems]).toEqual([30, everyone(''), []]);
  expect((await read({ ...rest, ...Object.fromEntries(files) })).patient().inputs.crp?.low).toBe(10);
});

it.each(Object.entries(STYLES))('finds any page missing from a search with %s', async (_, files) => {
  for (const missing of [0, 1, 2]) {
    const kept = files.toSpliced(missing, 1);
    const result = await read({ ...rest, ...Object.fromEntries(kept), 'again.json': kept[0]?.[1] });
    expect([lacks(result).p1, lostAt(result).length > 0]).toEqual(['anything', true]);
  }
});

it('does not take the first value from a search whose last page is missing', async () => {
  const files = Object.fromEntries(STYLES['numbered links'].slice(0, 2));
  expect((await read({ ...rest, ...files }, { clock: 'presentation' })).patient().inputs.crp?.low).not.toBe(20);
});

it('lets a missing page touch others only if the search may have been about them', async () => {
  const apart = { 'p.json': searchset(RECORDS.Patient), 'd.json': searchset(RECORDS.Condition) };
  const first = (style: keyof typeof STYLES) => read({ ...apart, ...Object.fromEntries(STYLES[style].slice(0, 1)) });
  expect(lacks(await first('numbered links'))).toEqual({ p1: 'anything', p2: '' });
  expect(lacks(await first('cursors and a total'))).toEqual(everyone('anything'));
});

it('does not take links that run in a circle for a whole search', async () => {
  const files = pages((page) => ({ self: opaque(page), next: opaque(page < 3 ? page + 1 : 2) }));
  expect(lacks(await read({ ...rest, ...Object.fromEntries(files) })).p1).toBe('anything');
});
