// The shapes of the plot, in a box of WIDTH by HEIGHT that the page stretches.
import type { Assessment } from '../../verdict/assessment.js';
import { capitalised } from '../../common/text.js';
import { numberText, resultText } from '../../cards/phrases.js';
import { type InputId, INPUTS, isYes } from '../../chart/catalogue.js';
import { hull, type Range } from '../../common/range.js';
import type { Score } from '../../scores/score.js';
import type { Course } from '../course.js';
import { valueText } from './reading-words.js';

export const WIDTH = 1000;
export const HEIGHT = 100;

export interface Track {
  readonly label: string;
  /** The labels of the axis's bottom and top. */
  readonly ends: readonly [string, string];
  /** SVG paths, by the class that styles them. */
  readonly paths: Readonly<Record<string, string>>;
  readonly describe: (assessment: Assessment) => string;
}

/** The least that each axis covers, so that a normal wobble does not look like a plunge. */
const VITAL_SIGNS: readonly (readonly [InputId, Range])[] = [
  ['spo2', { low: 85, high: 100 }],
  ['respiratory-rate', { low: 10, high: 30 }],
  ['pulse', { low: 60, high: 120 }],
  ['systolic', { low: 90, high: 160 }],
  ['temperature', { low: 36, high: 40 }],
];

const share = (value: number, low: number, high: number): number => Math.min(1, (value - low) / (high - low));
const round = (value: number): number => Math.round(value * 10) / 10;
export const across = (time: number, { start, end }: Course): number => round(WIDTH * share(time, start, end));
const upTo = (axis: Range) => (value: number) => round(HEIGHT - HEIGHT * share(value, axis.low, axis.high));

/** Each moment holds until the next. */
function stretches(course: Course) {
  return course.moments.map(({ at, assessment }, index) => ({
    assessment,
    from: across(at, course),
    to: across(course.moments[index + 1]?.at ?? course.end, course),
  }));
}

function scoreTrack(course: Course, score: Score, index: number): Track {
  const steps = stretches(course).map(({ assessment, from, to }) => {
    const standing = assessment?.standings[index];
    const range = standing?.result.status === 'not-applicable' ? undefined : standing?.result;
    return { from, to, range, isLacking: standing?.stance === 'lacking' };
  });
  const high = score.bands.find(({ level }) => level === 'high');
  // Room for every result and for the high band, rounded up to a five.
  const most = Math.max(1.5 * (high?.from ?? 10), ...steps.map(({ range }) => range?.high ?? 0));
  const axis = { low: 0, high: Math.min(Math.ceil(score.scale.high), 5 * Math.ceil(most / 5)) };
  const y = upTo(axis);

  const paths = { threshold: '', range: '', edge: '' };
  for (const [step, { from, to, range, isLacking }] of steps.entries()) {
    if (!range) continue;
    paths.range += `M${from} ${y(range.high)}H${to}V${y(range.low)}H${from}z`;
    const earlier = (!steps[step - 1]?.isLacking && steps[step - 1]?.range) || range;
    for (const end of isLacking ? [] : (['low', 'high'] as const))
      paths.edge += `M${from} ${y(earlier[end])}V${y(range[end])}H${to}`;
  }
  if (high) paths.threshold = `M0 ${y(high.from)}H${WIDTH}`;
  return {
    label: score.name,
    ends: [numberText(axis.low), numberText(axis.high)],
    paths,
    describe({ standings }) {
      const result = standings[index]?.result;
      return !result || result.status === 'not-applicable' ? 'Does not apply' : resultText(score, result);
    },
  };
}

function vitalTrack(course: Course, id: InputId, least: Range): Track[] {
  const points = course.measurements.filter(({ quantity, low, high }) => quantity === id && low === high);
  if (points.length === 0) return [];
  const axis = points.reduce((seen, { low }) => hull(seen, { low: Math.floor(low), high: Math.ceil(low) }), least);
  const y = upTo(axis);
  const places = points.map(({ start, low }) => `${across(start, course)} ${y(low)}`);
  const onOxygen =
    id === 'spo2'
      ? stretches(course).filter(({ assessment }) => assessment && isYes(assessment.inputs, 'on-oxygen'))
      : [];
  const paths = {
    oxygen: onOxygen.map(({ from, to }) => `M${from} 0H${to}V${HEIGHT}H${from}z`).join(''),
    line: `M${places.join('L')}`,
    [points.length > 60 ? 'dots fine' : 'dots']: places.map((place) => `M${place}h0`).join(''),
  };
  function describe({ situation: { readings }, inputs }: Assessment): string {
    return valueText(id, readings[id]) + (id === 'spo2' && isYes(inputs, 'on-oxygen') ? ' on oxygen' : '');
  }
  return [
    { label: capitalised(INPUTS[id].label), ends: [numberText(axis.low), numberText(axis.high)], paths, describe },
  ];
}

export const tracksOf = (course: Course, scores: readonly Score[]): Track[] => [
  ...scores.map((score, index) => scoreTrack(course, score, index)),
  ...VITAL_SIGNS.flatMap(([id, least]) => vitalTrack(course, id, least)),
];
