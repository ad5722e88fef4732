import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

/** Data flows server → fhir → chart → scores → verdict → cards. Each stage may import those before it. */
const toCards = ['chart', 'scores', 'verdict', 'cards'];
const mayImport = {
  common: [],
  chart: [],
  scores: ['chart'],
  verdict: ['chart', 'scores'],
  cards: ['chart', 'scores', 'verdict'],
  fhir: ['chart'],
  bulk: ['chart', 'fhir'],
  store: toCards,
  site: [...toCards, 'fhir'],
  cohort: [...toCards, 'fhir', 'site', 'bulk'],
  app: [...toCards, 'fhir', 'site'],
  server: [...toCards, 'fhir', 'site', 'store', 'app'],
  demo: [...toCards, 'fhir', 'site', 'server', 'app'],
};
const folders = [...Object.keys(mayImport), 'cli'];
const runsInBrowser = ['common', ...toCards, 'app'];

function boundary([folder, allowed]) {
  const forbidden = folders.filter((other) => other !== folder && other !== 'common' && !allowed.includes(other));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${forbidden.join('|')})/`,
      message: `src/${folder} may import only from: ${allowed.join(', ') || 'itself'}.`,
    },
  ];
  if (runsInBrowser.includes(folder)) {
    patterns.push({ regex: '^(node:|express)', message: `src/${folder} also runs in a browser.` });
  }
  if (folder === 'scores') patterns.push({ regex: '^fhir', message: 'Scores know nothing of FHIR.' });
  if (folder !== 'fhir') patterns.push({ regex: '^fhir-kit-client', message: 'Query FHIR servers through src/fhir.' });
  return { files: [`src/${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  { ignores: ['dist'] },
  js.configs.recommended,
  {
    files: ['**/*.ts', '**/*.tsx'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      'max-lines': ['error', 400],
    },
  },
  {
    files: ['src/scores/**', 'src/chart/**', 'src/verdict/**', 'src/cards/**'],
    rules: {
      'no-restricted-properties': ['error', { object: 'Date', property: 'now', message: 'The clock is an argument.' }],
    },
  },
  Object.entries(mayImport).map(boundary),
);
