import type { Request } from 'express';
import { beforeEach, expect, test } from 'vitest';
import type { Board } from '../../src/app/ward/board.js';
import { changeIn, rowName, sickestFirst } from '../../src/app/ward/rows.js';
import { withoutWrites } from '../../src/app/smart/scopes.js';
import { summaryOf } from '../../src/cards/summary.js';
import { HOUR } from '../../src/common/calendar.js';
import { seeded } from '../../src/common/random.js';
import { examplePatients } from '../../src/demo/patients/index.js';
import { inBeds } from '../../src/demo/patients/ward.js';
import { openBoard } from '../support/board.js';
import { defaultSite } from '../support/chart.js';
import { useFhirServer } from '../support/fhir-server.js';
import { inpatient, newObservations } from '../support/ward.js';

const fhir = useFhirServer();
beforeEach(() => fhir.hold(inBeds(examplePatients(Date.now()).flatMap(({ resources }) => resources))));

const open = (more?: Parameters<typeof openBoard>[2]) => openBoard(fhir.base, { location: 'ward-7' }, more);
const order = ({ rows }: Board): string[] => sickestFirst(rows.values()).map(({ member }) => member.key);
const changes = ({ rows }: Board) =>
  Object.fromEntries([...rows].flatMap(([key, row]) => (changeIn(row) ? [[key, changeIn(row)] as const] : [])));
const isVitals = ({ query: { code } }: Request): boolean => typeof code === 'string' && code.includes('9279-1');

function fail(when: (request: Request) => boolean, status: number, headers = {}): void {
  fhir.intercept = (request, response, next) => (when(request) ? response.set(headers).sendStatus(status) : next());
}

test('rows are by urgency, then worsening, then overdue, with the unread just below the critical', async () => {
  fail(({ query }) => query.patient === 'weaning', 403);
  // prettier-ignore
  expect(order(await open())).toEqual([
    'severe', 'palliative', 'weaning', 'creeping-oxygen', 'overdue', 'dangerous-result', 'si-units', 'no-covid',
  ]);
});

test('a patient without COVID-19 costs three searches, and nobody’s Patient or bed is read twice', async () => {
  await open();
  const types = fhir.requests
    .filter(({ query }) => query.patient === 'no-covid')
    .map(({ originalUrl }) => /\w+(?=\?)/.exec(originalUrl)?.[0]);
  expect(types.sort()).toEqual(['Condition', 'Encounter', 'Observation']);
  expect(fhir.urls.filter((url) => !url.includes('?'))).toEqual(['/fhir/Location/ward-7']);
});

test.each([1, 2, 3])('replies in any order (seed %i) come six at a time, and each to its own patient', async (seed) => {
  const saturations = [85, 86, 87, 88, 91, 92, 94, 95, 98, 99];
  fhir.store.clear();
  fhir.hold(inBeds(saturations.flatMap((spo2) => inpatient(`has-${spo2}`, { spo2 }))));
  const random = seeded(seed);
  let [inFlight, most] = [0, 0];
  fhir.intercept = (_request, _response, next) => {
    most = Math.max(most, ++inFlight);
    setTimeout(() => {
      inFlight--;
      next();
    }, random() * 25);
  };
  const board = await open();
  const said = [...board.rows.values()].map((row) => [
    rowName(row),
    row.assessment && /SpO2 \d+/.exec(summaryOf(row.assessment))?.[0],
  ]);
  expect(said).toEqual(saturations.map((spo2) => [`has-${spo2}, Synthetic`, `SpO2 ${spo2}`]));
  expect(most).toBeLessThanOrEqual(6);
});

test('another patient’s results, sent in answer to a search, are not taken', async () => {
  fhir.intercept = (request, _response, next) => {
    request.originalUrl = request.originalUrl.replace(/(Observation\?patient=)weaning/, '$1severe');
    next();
  };
  const { assessment } = (await open()).rows.get('weaning') ?? {};
  expect(assessment && summaryOf(assessment)).toMatch(/^(?!.*87).*Could not read/);
});

test('a failed search never calms a row, and an unread row keeps its place', async () => {
  const board = await open();
  fail(isVitals, 500);
  await board.refresh();
  expect(board.rows.get('severe')).toMatchObject({
    assessment: { verdict: { indicator: 'critical' } },
    record: { kept: {} },
  });
  expect(Object.values(changes(board))).not.toContain('worse');
  fail(({ query }) => query.patient === 'severe', 500);
  await board.refresh();
  expect([order(board)[0], board.rows.get('severe')?.status, board.problem]).toEqual(['severe', 'unread', undefined]);
});

test('a search beyond the grant is a gap, however it is answered', async () => {
  const scope = ['Patient', 'Encounter', 'Condition', 'Procedure', 'ServiceRequest'].map((type) => `user/${type}.rs`);
  const board = await open({ scope: [...scope, 'user/Observation.rs?category=laboratory'].join(' ') });
  expect(board.rows.get('si-units')?.assessment?.unmet).toContain('read-in-full');
  expect(board.rows.get('no-covid')?.status).not.toBe('no-covid');
});

test('changes stay marked until they are seen', async () => {
  const board = await open();
  await board.refresh();
  expect(changes(board)).toEqual({});
  fhir.hold([...newObservations('weaning', { spo2: 88 }), ...newObservations('dangerous-result', { spo2: 97 })]);
  fhir.hold(inBeds(inpatient('newcomer')));
  const stay = fhir.store.read('Encounter', 'overdue-1');
  if (stay?.resourceType === 'Encounter') fhir.store.put({ ...stay, status: 'finished' });
  await board.refresh();
  await board.refresh();
  expect(changes(board)).toEqual({ weaning: 'worse', 'dangerous-result': 'observed', newcomer: 'new' });
  expect([...board.departures.values()]).toEqual([{ name: 'Overdue, Synthetic', why: 'left-list' }]);
  board.markSeen('weaning');
  expect(Object.keys(changes(board))).toHaveLength(2);
  board.markSeen();
  expect([changes(board), board.departures.size]).toEqual([{}, 0]);
});

test('a short Retry-After holds back every request, and loses nothing', async () => {
  // The board's clock stands still, so the pause lasts until the test ends it.
  let now = Date.now();
  const until = now + 1000;
  let refused = 0;
  fhir.intercept = (_request, response, next) => {
    const isBusy = fhir.requests.length > 20 && now < until;
    if (isBusy && refused++ === 0) setTimeout(() => (now = until), 700);
    if (isBusy) response.set('Retry-After', '1').sendStatus(429);
    else next();
  };
  const board = await open({ clock: () => now });
  // Only those that were already on their way.
  expect([1, 2, 3, 4, 5, 6]).toContain(refused);
  expect([...board.rows.values()].flatMap(({ assessment }) => assessment?.findings.losses.gaps ?? [])).toEqual([]);
});

test('a long Retry-After makes the board stale, and nothing is sent until it is over', async () => {
  let later = 0;
  const board = await open({ clock: () => Date.now() + later });
  fail(() => true, 503, { 'Retry-After': '600' });
  await board.refresh();
  fhir.intercept = undefined;
  fhir.requests = [];
  await board.refresh();
  expect([board.problem?.title, fhir.requests.length, order(board)[0]]).toEqual(['The EHR is busy', 0, 'severe']);
  later = HOUR;
  await board.refresh();
  expect(board.problem).toBeUndefined();
});

test('a token that dies in mid-refresh is called expired, and changes no row', async () => {
  const board = await open();
  const before = [...board.rows.values()].map(({ status, assessment }) => [status, assessment?.verdict]);
  fhir.requests = [];
  fail(() => fhir.requests.length > 25, 401);
  await board.refresh();
  expect(board.isExpired).toBe(true);
  expect([...board.rows.values()].map(({ status, assessment }) => [status, assessment?.verdict])).toEqual(before);
});

test('a 401 for one chart is no expiry', async () => {
  fail(({ query }) => query.patient === 'severe', 401);
  const board = await open();
  expect([board.problem, board.rows.get('severe')?.status]).toEqual([undefined, 'unread']);
});

test('a server that goes down is left alone, and everyone who was not reached is a row that says so', async () => {
  fhir.intercept = ({ socket }, _response, next) => (fhir.requests.length > 3 ? socket.destroy() : next());
  const board = await open();
  expect(board.problem?.title).toBe('The EHR is not answering');
  expect([...board.rows.values()].map(({ status }) => status)).toEqual(Array(8).fill('unread'));
  // Trying everyone would take 56.
  expect(fhir.requests.length).toBeLessThan(30);
});

test('several broken charts in a row do not keep the others from being read', async () => {
  const isBroken = ({ query: { patient } }: Request) => typeof patient === 'string' && patient !== 'palliative';
  fhir.intercept = (request, _response, next) => (isBroken(request) ? request.socket.destroy() : next());
  const board = await open();
  expect([board.problem, board.rows.get('palliative')?.status]).toEqual([undefined, 'assessed']);
});

test('a review under the EHR’s own code is seen as requested', async () => {
  const review = { system: 'urn:local', code: 'MET' };
  const subject = { reference: 'Patient/severe' };
  fhir.hold([
    { resourceType: 'ServiceRequest', status: 'active', intent: 'order', code: { coding: [review] }, subject },
  ]);
  const board = await open({ site: { ...defaultSite, main: { ...defaultSite.main, orderCodes: { review } } } });
  expect(board.rows.get('severe')?.assessment?.verdict.requested).toBe(true);
});

test('a grant loses its leave to write', () => {
  expect(withoutWrites('openid user/*.* user/Observation.cruds?code=x user/RiskAssessment.write')).toBe(
    'openid user/*.rs user/Observation.rs?code=x user/RiskAssessment.',
  );
});
