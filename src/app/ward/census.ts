// Who is on a list: a Location's running Encounters, a List's items or a Group's members.
import { idIn, referenceIn } from '../../chart/references.js';
import { UNDER_WAY } from '../../chart/resources/encounter.js';
import { fieldsOf, type Json, listOf, textOf } from '../../common/json.js';
import { SAFE_ID } from '../../fhir/paging.js';
import type { WardList } from '../../site/ward-config.js';
import { Problem } from '../problem.js';
import { granted, namesResources } from '../smart/scopes.js';
import { placesWithin, readLocation } from './locations.js';
import type { Round } from './paced-server.js';
import { currentPlaces, hasEnded, isUnderWay, type Moment } from './place.js';
import { type Found, ofType, searchAll, searchByIds } from './search.js';
import { needOfList } from './sign-in.js';

export const MOST_PATIENTS = 200;

export interface Member {
  /** The patient's id; or, for an entry that names no patient on this server, something that no id can be. */
  readonly key: string;
  readonly patientId: string | undefined;
  /** When it came with the list. */
  readonly patient?: Json | undefined;
  /** What the list calls them. */
  readonly display: string | undefined;
  /** The stay that put them on a ward's list. */
  readonly encounter?: Json | undefined;
}

export interface Census {
  /** The EHR's name for a ward. */
  readonly name: string | undefined;
  readonly members: readonly Member[];
  /** Why patients may be missing. Empty when the list is whole. */
  readonly shortfalls: readonly string[];
}

interface Entries extends Found {
  readonly entries: readonly { readonly reference: unknown; readonly encounter?: Json }[];
  readonly shortfall?: string | undefined;
  readonly name?: string | undefined;
}

/** `_include` saves a request for each patient, and not every server has it. */
const withFallback = (round: Round, path: string, plainPath: string): Promise<Found> =>
  searchAll(round, path).catch(() => searchAll(round, plainPath));

async function onWard(round: Round, ward: string, moment: Moment): Promise<Entries> {
  const [own, { places, isCutShort }] = await Promise.all([readLocation(round, ward), placesWithin(round, ward)]);
  for (const [id, place] of places) round.keep(`Location/${id}`, place);
  const found = await searchByIds([ward, ...places.keys()], (ids) => {
    const path = `Encounter?location=${ids}&status=${UNDER_WAY.join()}&_count=200`;
    return withFallback(round, `${path}&_include=Encounter:patient`, path);
  });
  const isHere = ({ location }: Json): boolean => {
    const id = idIn(location, 'Location') ?? '';
    return id === ward || places.has(id);
  };
  // The search also matches where a patient has been. One who has left for no known place stays, as nobody else has them.
  const isOnWard = (encounter: Json): boolean => {
    const current = currentPlaces(encounter, moment);
    return (
      isUnderWay(encounter) && (current.length > 0 ? current : listOf(encounter.location).map(fieldsOf)).some(isHere)
    );
  };
  const entries = ofType(found.resources, 'Encounter')
    .filter(isOnWard)
    .map((encounter) => ({ reference: encounter.subject, encounter }));
  if (entries.length === 0 && own.id === undefined)
    throw new Problem('The ward was not found', `The EHR shows no Location “${ward}”, and nobody in it.`);
  const shortfall = isCutShort ? 'the ward’s rooms and beds could not all be listed' : undefined;
  return { ...found, entries, shortfall, name: textOf(own.name) };
}

async function byId(round: Round, type: string, id: string, include: string): Promise<[Found, Json[]]> {
  const matchesIn = ({ resources }: Found): Json[] => ofType(resources, type).filter((one) => one.id === id);
  const encoded = encodeURIComponent(id);
  let found = await searchAll(round, `${type}?_id=${encoded}&_include=${type}:${include}`).catch(() => undefined);
  if (!found || matchesIn(found).length === 0) found = await searchAll(round, `${type}/${encoded}`);
  return [found, matchesIn(found)];
}

async function byIdentifier(round: Round, identifier: string): Promise<[Found, Json[]]> {
  const found = await searchAll(round, `List?code=patients&identifier=${encodeURIComponent(identifier)}`);
  return [found, ofType(found.resources, 'List')];
}

/** From http://terminology.hl7.org/CodeSystem/list-empty-reason */
const isKeptEmpty = ({ emptyReason }: Json): boolean =>
  listOf(fieldsOf(emptyReason).coding).some((coding) =>
    ['withheld', 'unavailable'].includes(String(fieldsOf(coding).code)),
  );

function notFound(name: string): never {
  throw new Problem(
    'The list was not found',
    `The EHR has no list of patients for “${name}”, or does not let you see it.`,
  );
}

async function onList(round: Round, { name, list, listIdentifier = '' }: WardList): Promise<Entries> {
  const [found, all] = await (list === undefined
    ? byIdentifier(round, listIdentifier)
    : byId(round, 'List', list, 'item'));
  const lists = all.filter(({ status }) => status !== 'entered-in-error');
  if (lists.length === 0) notFound(name);
  const encounters = ofType(found.resources, 'Encounter');
  const entries = lists
    .flatMap(({ entry }) => listOf(entry).map(fieldsOf))
    .filter(({ deleted }) => deleted !== true)
    .map(({ item }) => {
      const stay = idIn(item, 'Encounter');
      return { reference: (stay && encounters.find(({ id }) => id === stay)?.subject) ?? item };
    });
  const retired = lists.some(({ status }) => status === 'retired') ? 'the EHR has retired this list' : undefined;
  return { ...found, entries, shortfall: lists.some(isKeptEmpty) ? 'the EHR withheld its entries' : retired };
}

async function inGroup(round: Round, name: string, id: string, moment: Moment): Promise<Entries> {
  const [found, [group]] = await byId(round, 'Group', id, 'member');
  // A Group that is not actual only describes who would belong to it.
  if (!group || group.actual === false) notFound(name);
  const members = listOf(group.member).map(fieldsOf);
  const entries = members
    .filter(({ inactive, period }) => inactive !== true && !hasEnded(period, moment))
    .map(({ entity }) => ({ reference: entity }));
  const retired = group.active === false ? 'the EHR has retired this list' : undefined;
  return {
    ...found,
    entries,
    isCutShort: found.isCutShort || Number(group.quantity) > members.length,
    shortfall: retired,
  };
}

/** On another server, the same id is somebody else. */
function patientIdIn(reference: unknown, base: string): string | undefined {
  const text = referenceIn(reference) ?? '';
  const id = idIn(reference, 'Patient') ?? '';
  return SAFE_ID.test(id) && (!URL.canParse(text) || new URL(text).href.startsWith(`${base}/`)) ? id : undefined;
}

export async function takeCensus(round: Round, list: WardList, scope: string, moment: Moment): Promise<Census> {
  const { name, location, group } = list;
  let found: Entries;
  if (location !== undefined) found = await onWard(round, location, moment);
  else found = await (group === undefined ? onList(round, list) : inGroup(round, name, group, moment));

  const patients = new Map(ofType(found.resources, 'Patient').map((patient) => [patient.id, patient]));
  const members = new Map<string, Member>();
  for (const { reference, encounter } of found.entries) {
    const patientId = patientIdIn(reference, round.base);
    const key = patientId ?? `? ${JSON.stringify(reference ?? members.size)}`;
    const patient = patientId === undefined ? undefined : patients.get(patientId);
    if (patient) round.keep(`Patient/${key}`, patient);
    members.set(key, { key, patientId, patient, display: textOf(fieldsOf(reference).display), encounter });
  }
  const shortfalls = [
    found.isCutShort && 'the EHR did not send all of it',
    found.shortfall,
    namesResources(scope) && granted(scope, needOfList(list)) !== 'all' && 'your sign-in does not cover all of it',
    members.size > MOST_PATIENTS && `only the first ${MOST_PATIENTS} of its ${members.size} patients are read`,
  ];
  return {
    name: found.name,
    members: [...members.values()].slice(0, MOST_PATIENTS),
    shortfalls: shortfalls.filter((text) => typeof text === 'string'),
  };
}
