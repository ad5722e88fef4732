import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scoresPage } from '../../docs/scores-page.js';

test('docs/scores.md is what `npm run docs` writes', async () => {
  expect(readFileSync(new URL('../../docs/scores.md', import.meta.url), 'utf8')).toBe(await scoresPage());
});
