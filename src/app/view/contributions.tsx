import type { Assessment } from '../../verdict/assessment.js';
import { capitalised } from '../../common/text.js';
import { rangeText, readingText } from '../../cards/phrases.js';
import { contributions } from '../../scores/evaluate.js';
import type { Score } from '../../scores/score.js';
import type { Term } from '../../scores/terms.js';
import { convertedText, valueText } from './reading-words.js';

function Values({ term: { axes }, assessment }: { term: Term; assessment: Assessment }) {
  const { readings } = assessment.situation;
  const known = axes.filter(({ input }) => readings[input].basis !== 'unknown');
  const [only] = known;
  if (!only || axes.length > 1) {
    const unknown = axes.length - known.length;
    const texts = known.map(({ input }) => readingText(input, readings[input]));
    return only ? capitalised(texts.join(', ')) + (unknown > 0 ? '; the rest not known' : '') : 'Not known';
  }
  // The rule may be in another unit than the record's.
  const { input, read, unit } = only;
  const asRuled =
    read && unit ? `= ${rangeText(read(assessment.inputs))} ${unit}` : convertedText(input, readings[input]);
  return (
    <>
      {valueText(input, readings[input])} <p class="small">{asRuled}</p>
    </>
  );
}

/** Keeps "≥ 30: 4" on one line. */
const unbroken = (rule: string): string => rule.replace(/(?<=[<>≤≥:]) (?=\d)/g, '\u00a0');

/** A row for each row of the paper's table. The solid bar is certain, and the hatched one possible. */
export function Contributions({ score, assessment }: { score: Score; assessment: Assessment }) {
  const rows = contributions(score, assessment.inputs);
  const floor = Math.min(0, ...rows.map(({ low }) => low));
  const longest = Math.max(1, ...rows.map(({ high }) => high - floor));
  const width = (size: number) => ({ width: `${(100 * size) / longest}%` });
  return (
    <div class="working">
      <table class="contributions">
        <thead>
          <tr>
            <th scope="col">Input and rule</th>
            <th scope="col">This patient</th>
            <th scope="col">{score.unit === 'points' ? 'Points' : 'Adds'}</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.term.label}>
              <th scope="row">
                {capitalised(row.term.label)}
                <p class="small">{unbroken(row.term.rule)}</p>
              </th>
              <td>
                <Values term={row.term} assessment={assessment} />
              </td>
              <td>
                <b>{rangeText(row)}</b>
                <div class="share" aria-hidden="true">
                  <div style={width(row.low - floor)} />
                  <div class="possible" style={width(row.high - row.low)} />
                </div>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="small source">
        {score.unit === 'percent' && 'The terms add up to a figure from which the percentage is worked out. '}
        {score.url ? (
          <a href={score.url} target="_blank" rel="noreferrer">
            {score.citation}
          </a>
        ) : (
          score.citation
        )}
      </p>
    </div>
  );
}
