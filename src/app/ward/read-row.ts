// One patient, read by the app's own code.
import { fieldsOf, type Json, listOf } from '../../common/json.js';
import { capitalised } from '../../common/text.js';
import { resourceOf } from '../../fhir/page.js';
import type { Site } from '../../site/site.js';
import { assess } from '../../verdict/assessment.js';
import { Problem } from '../problem.js';
import { type Context, readRecord } from '../record.js';
import type { Round } from './paced-server.js';
import { placeAmong, placeIn } from './place.js';
import { glimpseOf, type Row } from './rows.js';
import { ofType } from './search.js';
import type { UserSession } from './sign-in.js';

export interface BoardContext {
  readonly session: UserSession;
  readonly site: Site;
  readonly clock: () => number;
}

export const patientContext = ({ session, site, clock }: BoardContext, patientId: string): Context => ({
  session: { ...session, patientId, encounterId: undefined },
  site,
  clock,
  isReadOnly: true,
});

const EXCLUSIONS: Partial<Record<string, Row['status']>> = { deceased: 'died', 'under 18': 'child' };

export const unread = (row: Row, failure: string): Row => ({ ...row, status: 'unread', failure });

async function read(row: Row, patientId: string, context: BoardContext, round: Round): Promise<Row> {
  const { site } = context;
  const encounters: Json[] = [];
  async function get(url: string): Promise<unknown> {
    const reply = await round.get(url);
    encounters.push(...ofType(listOf(fieldsOf(reply).entry).map(resourceOf), 'Encounter'));
    return reply;
  }
  const { patient, at, chart, kept, outcome, refused } = await readRecord(
    { ...patientContext(context, patientId), server: { ...round, get } },
    row.record,
  );
  const { member } = row;
  if (outcome.status === 'undetermined')
    return unread({ ...row, patient: patient ?? row.patient }, capitalised(outcome.reason));
  if (outcome.status === 'ineligible') return { member, patient, status: EXCLUSIONS[outcome.reason] ?? 'no-covid' };

  const moment = { now: at, calendar: site.rules.calendar };
  const assessment = assess(outcome, site.main);
  return {
    member,
    patient,
    status: 'assessed',
    // Without `readCourse`, which holds every reply, and through them every earlier record.
    record: { patient, at, chart, kept, outcome, refused },
    assessment,
    latest: glimpseOf(assessment),
    place: member.encounter ? row.place : await placeAmong(encounters, chart, outcome.began, round, moment),
  };
}

/** It never rejects: a failure is a row that says so. */
export async function readRow(earlier: Row, context: BoardContext, round: Round, ward?: string): Promise<Row> {
  const { patientId, encounter } = earlier.member;
  const moment = { now: context.clock(), calendar: context.site.rules.calendar };
  // The bed is known from the list, and is worth having beside a chart that cannot be read.
  const row = encounter ? { ...earlier, place: await placeIn(encounter, round, moment, ward) } : earlier;
  if (patientId === undefined) return unread(row, 'This entry of the list names no patient on this server');
  return read(row, patientId, context, round).catch((error: unknown) =>
    unread(row, error instanceof Problem ? error.title : 'The record could not be understood'),
  );
}
