import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { enter, press, type, useDemo } from './harness.js';

const { demo, newPage, launch } = await useDemo();

async function print(page: Page) {
  await page.emulateMedia({ media: 'print' });
  const pdf = (await page.pdf({ format: 'Letter' })).toString('latin1');
  const controls = await page.locator('input, select, button').filter({ visible: true }).count();
  return { text: await page.locator('body').innerText(), pages: pdf.match(/\/Type \/Page\b/g)?.length, controls };
}

test('a patient prints as one page of text, under their name and with the verdict first', async () => {
  const page = await launch('severe');
  await enter(page, 'SpO2', '85');
  const { text, pages, controls } = await print(page);
  expect([pages, controls]).toEqual([1, 0]);
  expect(text).toMatch(
    /^Severe, Synthetic; Male; Born .*\s+COVID-19 prognosis, .*\s+CRITICAL\s+Severe COVID-19, worsening/,
  );
  expect(text).toMatch(/Scores: PRIORITY.*Entered by hand: SpO2 85%.*CRP 18\.4 mg\/dL/s);
  // A browser repeats a table's head, should the text ever run over.
  expect(await page.locator('.printout thead').innerText()).toContain('Severe, Synthetic');
});

test('a full calculator prints as one page, with every number whole', async () => {
  const page = await newPage();
  await page.goto(`${demo.url}/app/calculator`);
  await page.getByRole('combobox', { name: 'Unit of platelets' }).selectOption('/µL');
  // prettier-ignore
  const values = {
    Age: '80', SpO2: '91', 'Respiratory rate': '24', 'Systolic pressure': '110', Pulse: '100', Temperature: '38.5', GCS: '14',
    CRP: '120', Urea: '12', Creatinine: '140', Sodium: '133', Potassium: '4', Lactate: '5', 'D-dimer': '12000', AST: '60',
    ALT: '50', LDH: '500', Lymphocytes: '0.6', Neutrophils: '9', Platelets: '180000', PaO2: '60',
  };
  for (const [name, text] of Object.entries(values)) await type(page, name, text);
  await press(page, 'None of these');
  const { text, pages, controls } = await print(page);
  expect([pages, controls]).toEqual([1, 0]);
  expect(text).toContain('platelets 180000 /µL');
});
