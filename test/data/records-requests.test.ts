// Hook requests that others wrote, or that were captured from Epic. No server is allow-listed, so none is contacted.
import { expect, it } from 'vitest';
import { NOW, wellChart } from '../support/resources.js';
import { COMBINED, type HookRequestBody, useService } from '../support/service.js';
import { reassigned } from '../vendors/reassign.js';
import { filesIn, jsonIn } from './records.js';

const service = useService({}, { clock: () => NOW });
const captured = (name: string) => jsonIn(`cds-hooks-requests/${name}.json`) as HookRequestBody;

const ANSWERS = [
  ['ahrq-Cher186_Crooks415', 400, /Patient in the prefetch is not context\.patientId/],
  ['ahrq-unhealthy_patient', 412, /prefetch\.covidTests/],
  ['epic-order-select', 400, /hook must be patient-view/],
  ['inferno-encounter_discharge', 400, /hook must be patient-view/],
  ['inferno-encounter_start', 400, /hook must be patient-view/],
  ['spec-example-1', 412, /prefetch\.conditions/],
  ['spec-example-2', 400, /context\.patientId/],
] as const;

it('has an expected answer for each request', () => {
  expect(filesIn('cds-hooks-requests')).toEqual(ANSWERS.map(([name]) => `cds-hooks-requests/${name}.json`));
});

it.each(ANSWERS)('answers %s with %i, naming what is wrong', async (name, status, message) => {
  const answer = await service.post(captured(name));
  expect([answer.status, answer.text]).toEqual([status, expect.stringMatching(message)]);
});

it.each(ANSWERS.slice(0, -1))('gives a card in the envelope of %s, once it has the data', async (name) => {
  const envelope = captured(name);
  const patientId = envelope.context.patientId as string;
  const { prefetch } = service.request(reassigned(wellChart(), patientId), COMBINED, patientId);
  const { scores } = await service.post({ ...envelope, hook: 'patient-view', prefetch });
  expect(scores.news2).toMatchObject({ status: 'complete', low: 0 });
});
