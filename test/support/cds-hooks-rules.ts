// The rules of CDS Hooks 2.0 for a response, written from the specification, with Epic's stricter ones.
import { expect } from 'vitest';
import type { Card } from '../../src/cards/cds-hooks.js';

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** The paths of values that CDS Hooks forbids: null, "", [] and {}. */
export function emptyValues(value: unknown, path = ''): string[] {
  if (value === null || value === '') return [path];
  if (typeof value !== 'object') return [];
  const entries = Object.entries(value);
  return entries.length === 0 ? [path] : entries.flatMap(([key, child]) => emptyValues(child, `${path}/${key}`));
}

export function expectValidCard(card: Card): void {
  expect(emptyValues(card)).toEqual([]);
  expect(card.uuid).toMatch(UUID);
  expect(card.summary.length).toBeLessThan(140);
  expect(['info', 'warning', 'critical']).toContain(card.indicator);
  expect(card.source.label).toBeTypeOf('string');
  expect(card.source.topic.code).toMatch(/^[A-Za-z0-9]{1,100}$/);
  expect(`${card.summary} ${card.detail}`).not.toMatch(/undefined|NaN|Infinity|\[object|<[a-z/!]/);
  if (card.suggestions) expect(['any', 'at-most-one']).toContain(card.selectionBehavior);
  else expect(card.selectionBehavior).toBeUndefined();
  for (const { uuid, label, actions } of card.suggestions ?? []) {
    expect(uuid).toMatch(UUID);
    expect(label).toBeTypeOf('string');
    expect(actions).toHaveLength(1);
    expect(actions[0].type).toBe('create');
    expect(actions[0].description).toBeTypeOf('string');
    expect(actions[0].resource.resourceType).toBeTypeOf('string');
  }
  if (card.selectionBehavior === 'at-most-one') {
    expect(card.suggestions?.filter(({ isRecommended }) => isRecommended).length).toBeLessThan(2);
  }
  for (const reason of card.overrideReasons ?? [])
    expect(Object.keys(reason).sort()).toEqual(['code', 'display', 'system']);
  for (const { url, type } of card.links ?? [])
    expect([URL.canParse(url), type]).toEqual([true, expect.stringMatching(/^(smart|absolute)$/)]);
}

/** For any answer to a hook call: valid cards, a bare 401, or an OperationOutcome. Never a 500. */
export function expectValidResponse(status: number, body: unknown): void {
  expect(status).not.toBe(500);
  if (status === 200) {
    expect(Object.keys(body as object)).toEqual(['cards']);
    const { cards } = body as { cards: Card[] };
    expect(cards.length).toBeLessThan(2);
    cards.forEach(expectValidCard);
  } else if (status !== 401) {
    expect(body).toMatchObject({ resourceType: 'OperationOutcome', issue: [{ severity: 'error' }] });
    expect(JSON.stringify(body)).not.toMatch(/node_modules|\n\s+at /);
  }
}
