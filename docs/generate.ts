// npm run docs: writes scores.md from the definitions. A test fails when the page is out of date.
import { writeFileSync } from 'node:fs';
import { scoresPage } from './scores-page.js';

writeFileSync(new URL('scores.md', import.meta.url), await scoresPage());
