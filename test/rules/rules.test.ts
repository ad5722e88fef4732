import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { rulesPage } from '../../docs/rules-page.js';
import { thresholdsSchema } from '../../docs/thresholds-schema.js';
import { firedRules } from '../../src/verdict/explanation.js';
import { idsOf, LIMITS, limitsOf, type RuleId, RULES, SECTIONS } from '../../src/verdict/rules/index.js';
import { play } from './example.js';
import { EXAMPLES } from './examples.js';

const textOf = (path: string): string => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

/** These shape another rule, or act after the verdict, so a card's explanation does not list them. */
// prettier-ignore
const UNLISTED: readonly RuleId[] = [
  'look-back', 'brief-level', 'estimated-fio2', 'home-oxygen', 'typical-interval', 'recovered-outpatient', ...idsOf(SECTIONS.Dismissal),
];

describe.each(idsOf(RULES))('%s', (id) => {
  const examples = EXAMPLES[id] ?? [];

  test('has an example on both sides of each of its limits', () => {
    expect(examples.length).toBeGreaterThan(0);
    expect(examples.flatMap(({ limit }) => limit ?? []).sort()).toEqual(
      limitsOf(id)
        .map(([name]) => name)
        .sort(),
    );
  });

  test.each(examples.flatMap(({ sides }) => sides.map((side, index) => ({ ...side, applies: index === 0 }))))(
    'with $given',
    ({ scene, outcomes, applies }) => {
      const { assessment, outcomes: found } = play(scene);
      expect(found).toEqual(expect.arrayContaining([...outcomes]));
      if (UNLISTED.includes(id) || (id === 'local-risk' && !applies)) return;
      expect(assessment ? firedRules(assessment).some(({ rule }) => rule === id) : false).toBe(applies);
    },
  );
});

test('no two rules share an id or a limit, and each default lies within its bounds', () => {
  expect(Object.values(SECTIONS).flatMap(Object.keys)).toEqual(Object.keys(RULES));
  expect(idsOf(RULES).flatMap(limitsOf)).toHaveLength(Object.keys(LIMITS).length);
  const stray = Object.values(LIMITS).filter(({ value, bounds }) => bounds && (value < bounds[0] || value > bounds[1]));
  expect(stray).toEqual([]);
});

test('docs/rules.md and the schema of `thresholds` are what `npm run docs` writes', () => {
  expect(textOf('docs/rules.md')).toBe(rulesPage());
  expect(JSON.parse(textOf('schemas/service.schema.json'))).toHaveProperty('properties.thresholds', thresholdsSchema());
});
