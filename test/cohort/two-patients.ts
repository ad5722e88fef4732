// Two well patients, as the files of an export, and what reading them is found to lack.
import { covid, encounter, observation, patient, procedure } from '../support/resources.js';
import { ndjson, type Read, renamed } from './read.js';

export const crp = (value: number, fields: object = {}, hoursAgo = 1) =>
  observation('1988-5', value, 'mg/L', hoursAgo, fields);

export const about = (id: string) => ({ subject: { reference: `Patient/${id}` } });

const both = (make: () => Parameters<typeof renamed>[0][number]) => [make(), ...renamed([make()], 'p2')];

export const RECORDS = {
  Patient: both(patient),
  Condition: both(covid),
  Observation: both(() => crp(20, {}, 3)),
  Procedure: both(() => procedure('80146002', 9000, 8999)),
  Encounter: both(() => encounter('IMP', 5)),
};

/** One file a type, in the given folder. */
export const exportIn = (folder = ''): Record<string, string> =>
  Object.fromEntries(
    Object.entries(RECORDS).map(([type, resources]) => [`${folder}${type}.ndjson`, ndjson(resources)]),
  );

/** For each patient, which of a result, a history and a stay may be hidden, and whether something was malformed. */
export function lacks({ patients }: Read): Record<string, string> {
  const SIGNS = { results: 'crp', history: 'cardiovascular-disease', stays: 'encounter' };
  return Object.fromEntries(
    patients.map((one) => {
      if ('skipped' in one) return [one.id, one.skipped];
      const { gaps = [], skipped } = one.situation;
      const topics: string[] = gaps.flatMap((gap) => gap.topics);
      const hidden = Object.entries(SIGNS).flatMap(([name, topic]) => (topics.includes(topic) ? name : []));
      const unread = hidden.length === 3 ? 'anything' : hidden.join() || (gaps.length > 0 ? 'other' : '');
      return [one.id, `${unread}${skipped?.malformed ? 'malformed' : ''}`];
    }),
  );
}

export const everyone = (lack: string) => ({ p1: lack, p2: lack });

export const lostAt = ({ problems }: Read): string[] => problems.flatMap(({ place, lost }) => (lost ? place : []));
