import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { expectText, figure, press, summary, type, useDemo } from './harness.js';

const { demo, newPage } = await useDemo();

async function openCalculator(): Promise<Page> {
  const page = await newPage();
  await page.goto(`${demo.url}/app/calculator`);
  await summary(page).waitFor();
  return page;
}

const answer = (page: Page, id: string, word: string) => press(page.locator(`[data-input="${id}"]`), word);

async function enterWellPatient(page: Page): Promise<void> {
  const values = {
    Age: '40',
    SpO2: '98',
    'Respiratory rate': '14',
    'Systolic pressure': '120',
    Pulse: '70',
    GCS: '15',
  };
  for (const [name, text] of Object.entries(values)) await type(page, name, text);
  await answer(page, 'on-oxygen', 'On air');
  await answer(page, 'dyspnoea', 'No');
}

test('it scores in US units, and sends and stores nothing', async () => {
  const page = await openCalculator();
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  await press(page, 'US units');
  await enterWellPatient(page);
  await answer(page, 'sex', 'Male');
  await page.getByRole('combobox', { name: 'Unit of CRP' }).selectOption('mg/dL');
  for (const [name, text] of Object.entries({ Temperature: '100.6', Urea: '28', CRP: '10,5', Comorbidities: '1' }))
    await type(page, name, text);
  // Male 1; one comorbidity 1; urea nitrogen 28 mg/dL is 10 mmol/L, 1; CRP 105 mg/L, 2.
  await expectText(figure(page, '4c')).toBe('5');
  // 100.6 °F is 38.1 °C.
  await expectText(figure(page, 'news2')).toBe('1');

  await press(page, 'SI units');
  await expectText(figure(page, '4c')).toBe('5');
  expect(await page.getByRole('combobox', { name: 'Unit of urea' }).inputValue()).toBe('mg/dL BUN');
  expect(requests).toEqual([]);
  expect(
    await page.evaluate(() => [sessionStorage.length, localStorage.length, location.search + location.hash]),
  ).toEqual([0, 0, '']);
});

test('nobody is called low risk until the history has been taken', async () => {
  const page = await openCalculator();
  await enterWellPatient(page);
  await expectText(summary(page)).toContain('an incomplete history');
  await expectText(page.locator('.results')).not.toMatch(/\blow\b/i);
  await press(page, /No to the rest of History/);
  await expectText(summary(page)).toContain('low risk on PRIORITY');
  // z = -4.665 + 2.663 × 0.4² + 0.844 / 1.2² = -3.653, which is 2.5%.
  await expectText(figure(page, 'priority')).toBe('3%');
  await press(page, 'Clear all');
  await expectText(summary(page)).toBe('Enter what you know.');
});

test('a child gets no scores', async () => {
  const page = await openCalculator();
  await type(page, 'Age', '12');
  await expectText(page.getByRole('alert')).toContain('The scores are for adults');
  expect(await page.locator('[data-score]').count()).toBe(0);
});
