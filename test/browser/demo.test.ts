import type { RiskAssessment } from 'fhir/r4.js';
import { expect, test } from 'vitest';
import { ASSESSMENT_EXTENSION, type Card } from '../../src/cards/cds-hooks.js';
import { examplePatients } from '../../src/demo/patients/index.js';
import { expectValidResponse } from '../support/cds-hooks-rules.js';
import { expectText, figure, press, summary, useDemo } from './harness.js';

const { demo, newPage, launch } = await useDemo();
const HOOK = `${demo.url}/cds-services/covid-19-prognosis`;
const APP_LINK = 'Check the inputs and answer open questions';

async function openChart(patientId: string) {
  const page = await newPage();
  const [response] = await Promise.all([page.waitForResponse(HOOK), page.goto(`${demo.url}/#${patientId}`)]);
  const body = (await response.json()) as { cards: Card[] };
  expectValidResponse(response.status(), body);
  return { page, card: body.cards[0] };
}

test('card, launch, answer, save: the RiskAssessment is on the FHIR server', async () => {
  const { page } = await openChart('si-units');
  await press(page, APP_LINK);
  const app = page.frameLocator('iframe');
  await expectText(figure(app, 'caps-d')).toBe('12–17');
  await press(app, /^On oxygen/);
  // Age 67: 5. CRP 36: 4. Urea within its range: 3. Oxygen newly needed: 5.
  await expectText(figure(app, 'caps-d')).toBe('17');
  await app.getByRole('button', { name: 'Save to chart' }).dblclick();
  await app.getByRole('button', { name: 'Saved to chart' }).waitFor();

  const [saved, ...duplicates] = demo.store.all('RiskAssessment') as RiskAssessment[];
  expect(duplicates).toEqual([]);
  expect(saved).toMatchObject({ status: 'final', subject: { reference: 'Patient/si-units' } });
  expect(saved?.note?.[0]?.text).toContain('Entered by hand: on oxygen');
  expect(JSON.stringify(saved?.prediction)).toContain('CAPS-D 17 of 38, high');
  const basis = saved?.basis?.map(({ reference = '' }) =>
    demo.store.read(...(reference.split('/') as [string, string])),
  );
  expect(basis).not.toContain(undefined);
  expect(basis).toContainEqual(
    expect.objectContaining({ valueQuantity: expect.objectContaining({ value: 36 }) as unknown }),
  );

  await press(page, 'Close');
  await expectText(page.getByRole('region', { name: 'Filed assessments' })).toContain('CAPS-D 17 of 38');
});

test.each(examplePatients(Date.now()).map(({ id }) => id))('the app says what the card says for "%s"', async (id) => {
  const { page, card } = await openChart(id);
  await launch(id, page);
  if (!card) {
    expect(id).toBe('no-covid');
    await expectText(page.locator('main')).toContain('No scores for this patient');
    return;
  }
  await expectText(summary(page)).toBe(card.summary);
  const { scores } = card.extension[ASSESSMENT_EXTENSION];
  expect(await page.locator('[data-score]').count()).toBe(scores.length);
  for (const score of scores.filter((result) => result.status !== 'not-applicable')) {
    const ends = [score.low, score.high].map((end) => (end > 0 && end < 1 ? '<1' : String(Math.round(end))));
    expect((await figure(page, score.id).innerText()).replace('%', '')).toBe([...new Set(ends)].join('–'));
  }
  // The note is the card's whole text, so it also holds every input. Only their ages have moved on.
  await press(page, 'Copy note');
  await page.getByRole('button', { name: 'Copied' }).waitFor();
  const timeless = (text: string): string => text.replaceAll('**', '').replace(/\d+ (min|h) ago/g, '');
  expect(timeless(await page.evaluate(() => navigator.clipboard.readText()))).toContain(timeless(card.detail));
});

test('an accepted suggestion makes an order, and its result narrows the range', async () => {
  const { page } = await openChart('borderline');
  const card = page.getByRole('article', { name: 'Card' });
  await expectText(card).toContain('CAPS-D 11–23 of 38');
  await press(page, 'Order CRP');
  await expectText(card).toContain('Awaiting CRP');
  expect(demo.store.all('ServiceRequest')).toMatchObject([
    { status: 'active', code: { coding: [{ code: '1988-5' }] } },
  ]);
  await press(page, 'Make the result arrive');
  // A CRP of 128 mg/L reaches four thresholds of two points each.
  await expectText(card).toContain('CAPS-D 19 of 38, high');
  await expectText(page.getByRole('status')).toContain('CAPS-D 11–23 → 19');
});

test('dismissing sends feedback, which the inspector shows, and a reset brings the card back', async () => {
  const { page, card } = await openChart('severe');
  await press(page, 'Dismiss');
  await press(page, 'Already acted on');
  await expectText(page.getByRole('status')).toContain('No card');

  const feedback = page.locator('.exchange', { hasText: 'Feedback' });
  await feedback.locator('summary').click();
  expect(JSON.parse(await feedback.locator('pre').first().innerText())).toMatchObject({
    feedback: [{ card: card?.uuid, outcome: 'overridden', overrideReason: { reason: { code: 'action-completed' } } }],
  });
  await press(page, 'Reset the ward');
  await expectText(summary(page)).toContain('SpO2 87%');
});

test('opening another chart closes the app of the last', async () => {
  const { page } = await openChart('severe');
  await press(page, APP_LINK);
  await expectText(page.frameLocator('iframe').locator('h1')).toBe('Severe, Synthetic');
  await page.getByRole('link', { name: /^Well/ }).click();
  await expectText(page.locator('h1')).toBe('Well, Synthetic');
  expect(await page.locator('iframe').count()).toBe(0);
});

test('markup in a card stays text', async () => {
  const page = await newPage();
  const markup = '<img src=x onerror="document.title=1">';
  await page.route(HOOK, async (route) => {
    const { cards } = (await (await route.fetch()).json()) as { cards: Card[] };
    const detail = `${markup} [link](javascript:alert(1)) ![picture](x)`;
    await route.fulfill({ json: { cards: [{ ...cards[0], summary: markup, detail }] } });
  });
  await page.goto(`${demo.url}/#well`);
  await expectText(summary(page)).toBe(markup);
  await expectText(page.locator('.detail')).toContain(`${markup} [link]`);
  expect(await page.locator('img, [href^=javascript]').count()).toBe(0);
});

test('the demo also opens as localhost', async () => {
  const page = await newPage();
  await page.goto(`${demo.url.replace('127.0.0.1', 'localhost')}/#well`, { waitUntil: 'commit' });
  await summary(page).waitFor();
  expect(page.url()).toBe(`${demo.url}/#well`);
});
