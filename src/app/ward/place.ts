// Where a patient is. A list may hold people who have gone home, so a bed is given only for a stay that is under way.
import type { Chart } from '../../chart/chart.js';
import { type EncounterFact, isHospital } from '../../chart/facts.js';
import { idIn, sourceOf } from '../../chart/references.js';
import { UNDER_WAY } from '../../chart/resources/encounter.js';
import { type Calendar, HOUR, type Span } from '../../common/calendar.js';
import { fieldsOf, type Json, listOf, textOf } from '../../common/json.js';
import type { FhirServer } from '../../fhir/paging.js';
import { isBed, isRoomOrBed, readLocation } from './locations.js';

export type Place =
  | { readonly kind: 'placed'; readonly name: string; readonly isOnLeave: boolean }
  | { readonly kind: 'discharged'; readonly at: number | undefined }
  | { readonly kind: 'on-leave' | 'not-admitted' | 'unknown' };

export interface Moment {
  readonly now: number;
  readonly calendar: Calendar;
}

/** An end that is still to come is only expected. */
export const hasEnded = (period: unknown, { now, calendar }: Moment): boolean =>
  (calendar.parse(fieldsOf(period).end)?.end ?? Infinity) <= now;

export const isUnderWay = ({ status }: Json): boolean => UNDER_WAY.includes(status);

/** The entries of `Encounter.location` that have not been closed. */
export const currentPlaces = ({ location }: Json, moment: Moment): Json[] =>
  listOf(location)
    .map(fieldsOf)
    .filter(({ status = 'active', period }) => status === 'active' && !hasEnded(period, moment));

/** Such as "Bay A, Bed 2", under the name of its ward unless that is the board's own. */
async function placeName(encounter: Json, server: FhirServer, moment: Moment, ward: string | undefined) {
  const current = await Promise.all(
    currentPlaces(encounter, moment).map(async (entry) => {
      const id = idIn(entry.location, 'Location') ?? '';
      const place: Json = { id, name: fieldsOf(entry.location).display, ...entry, ...(await readLocation(server, id)) };
      return { place, since: moment.calendar.parse(fieldsOf(entry.period).start)?.start ?? -Infinity };
    }),
  );
  // Of places that were never closed, the patient is in the last. A ward and its bed may be dated apart.
  const latest = (isOfKind: (place: Json) => boolean) => {
    const ofKind = current.filter(({ place }) => isOfKind(place));
    return ofKind.filter(({ since }) => ofKind.every((other) => other.since <= since));
  };
  const [beds, others] = [latest(isBed), latest((place) => !isRoomOrBed(place))];
  const rooms = latest((place) => isRoomOrBed(place) && !isBed(place));
  const moved = others[0]?.since ?? -Infinity;
  const within = [...rooms, ...beds].filter(({ since }) => since >= moved || since === -Infinity);
  // Two beds at once say nothing of which.
  const chain = [...others, ...(beds.length > 1 ? [] : within)].map(({ place }) => place);

  for (let inner = chain.findIndex(isRoomOrBed); inner >= 0 && chain.length < 4;) {
    const parentId = idIn(chain[inner]?.partOf, 'Location');
    if (parentId === undefined || parentId === ward || chain.some(({ id }) => id === parentId)) break;
    const parent = await readLocation(server, parentId);
    chain.splice(inner, 0, parent);
    if (!isRoomOrBed(parent)) break;
  }
  return chain.flatMap(({ id, name }) => (id === ward ? [] : (textOf(name) ?? []))).join(', ');
}

/** A bare date has no time to give. */
const discharged = (ended: Span | undefined): Place => ({
  kind: 'discharged',
  at: ended && ended.end - ended.start <= HOUR ? ended.start : undefined,
});

interface Stay {
  readonly resource: Json;
  readonly fact: EncounterFact;
}

const startOf = ({ fact }: Stay): number => fact.began?.start ?? -Infinity;
const endOf = ({ fact }: Stay): number => (fact.ended ?? fact.began)?.end ?? -Infinity;

/** `since` is when this illness began: a stay that ended before it is no discharge from it. */
function stayOf(encounters: readonly Json[], { facts, gaps = [] }: Chart, since: number, moment: Moment): Stay | Place {
  const stays = facts
    .filter((fact) => fact.kind === 'encounter')
    .flatMap((fact) => {
      const resource = encounters.find((one) => sourceOf(one, 'Encounter') === fact.source);
      return resource ? { resource, fact } : [];
    })
    .sort((a, b) => startOf(b) - startOf(a) || 0);
  const [left] = stays
    .filter(
      ({ resource, fact }) =>
        (resource.status === 'finished' || hasEnded(resource.period, moment)) && isHospital(fact.setting),
    )
    .sort((a, b) => endOf(b) - endOf(a) || 0);
  const running = stays.filter(({ resource }) => isUnderWay(resource) && !hasEnded(resource.period, moment));
  // An EHR's own classes of Encounter may not be mapped, and old ones are left open for years.
  const current =
    running.find(({ fact }) => isHospital(fact.setting)) ??
    running.find((stay) => stay.fact.setting === 'other' && startOf(stay) >= (left ? startOf(left) : -Infinity));
  if (current) return current;
  if (gaps.some(({ key }) => key === 'encounters')) return { kind: 'unknown' };
  if (left && endOf(left) >= since) return discharged(left.fact.ended);
  return {
    kind: running.some((stay) => stay.fact.setting === 'community' && startOf(stay) >= since)
      ? 'not-admitted'
      : 'unknown',
  };
}

export async function placeIn(encounter: Json, server: FhirServer, moment: Moment, ward?: string): Promise<Place> {
  // The status may lag behind the discharge.
  if (hasEnded(encounter.period, moment)) return discharged(moment.calendar.parse(fieldsOf(encounter.period).end));
  const [name, isOnLeave] = [await placeName(encounter, server, moment, ward), encounter.status === 'onleave'];
  return name === '' ? { kind: isOnLeave ? 'on-leave' : 'unknown' } : { kind: 'placed', name, isOnLeave };
}

/** From all of a patient's Encounters, for a list that names none. */
export async function placeAmong(
  encounters: readonly Json[],
  chart: Chart,
  since: number,
  server: FhirServer,
  moment: Moment,
): Promise<Place> {
  const stay = stayOf(encounters, chart, since, moment);
  return 'kind' in stay ? stay : placeIn(stay.resource, server, moment);
}
