import { type InputId, type Inputs, rangeOf } from '../chart/catalogue.js';
import type { Range } from '../common/range.js';
import type { Axis, Term } from './terms.js';

/** Terms that share inputs, such as two cell counts and their ratio. They are bounded together. */
export interface LinkedTerms {
  readonly axes: readonly Axis[];
  readonly members: readonly { readonly term: Term; readonly positions: readonly number[] }[];
  readonly continuous: boolean;
}

/** What a group gives for one set of exact values: its points, and the most that one of its terms gave. */
export interface Tally {
  readonly sum: number;
  readonly peak: number;
}

/** The least and the most that a group gives, over some of the values that its inputs may have. */
export interface Swing {
  readonly least: Tally;
  readonly most: Tally;
}

export interface Possibilities extends Swing {
  readonly tallies: readonly Tally[];
  readonly continuous: boolean;
  /** For each input that matters: what it can do alone, for each setting of the others. */
  readonly swings: readonly (Swing & { readonly input: InputId })[];
}

export function linkTerms(terms: readonly Term[]): LinkedTerms[] {
  const shareInput = (a: Term, b: Term): boolean => a.axes.some((x) => b.axes.some((y) => x.input === y.input));
  let groups: Term[][] = [];
  for (const term of terms) {
    const linked = groups.filter((group) => group.some((other) => shareInput(term, other)));
    groups = [...groups.filter((group) => !linked.includes(group)), [...linked.flat(), term]];
  }
  return groups.map((group) => {
    const all = group.flatMap((term) => term.axes);
    const ids = [...new Set(all.map((axis) => axis.input))];
    return {
      axes: ids.map((input) =>
        mergeAxes(
          input,
          all.filter((axis) => axis.input === input),
        ),
      ),
      members: group.map((term) => ({ term, positions: term.axes.map((axis) => ids.indexOf(axis.input)) })),
      continuous: group.some((term) => term.continuous),
    };
  });
}

const cutsOf = ({ cuts = [] }: Axis, inputs: Inputs): readonly number[] =>
  typeof cuts === 'function' ? cuts(inputs) : cuts;

/** One axis with the cuts of all. Every field is set, so that the hot loop sees one shape. */
function mergeAxes(input: InputId, axes: readonly Axis[]): Axis {
  const { read, unit, usesLimits } = axes[0] ?? {};
  const all = (inputs: Inputs): number[] => ([] as number[]).concat(...axes.map((axis) => cutsOf(axis, inputs)));
  return { input, read, unit, usesLimits, cuts: axes.some(({ cuts }) => typeof cuts === 'function') ? all : all({}) };
}

const readAxis = (axis: Axis, inputs: Inputs): Range => axis.read?.(inputs) ?? rangeOf(inputs, axis.input);

function exactValues(axes: readonly Axis[], inputs: Inputs): number[] | undefined {
  const values: number[] = [];
  for (const axis of axes) {
    const { low, high } = readAxis(axis, inputs);
    if (low !== high) return undefined;
    values.push(low);
  }
  return values;
}

/** One value from every step that the range touches. */
function probes(axis: Axis, inputs: Inputs): number[] {
  const { low, high } = readAxis(axis, inputs);
  if (low === high) return [low];
  const values = [low, high];
  for (const cut of cutsOf(axis, inputs)) if (cut > low && cut < high && !values.includes(cut)) values.push(cut);
  return values;
}

function tallyAt({ members }: LinkedTerms, values: readonly number[]): Tally {
  let sum = 0;
  let peak = 0;
  for (const { term, positions } of members) {
    const points = term.points(
      ...(members.length === 1 ? values : positions.map((position) => values[position] ?? NaN)),
    );
    sum += points;
    if (points > peak) peak = points;
  }
  return { sum, peak };
}

/** The tally with each axis at the middle of its range. */
export function middleTally(group: LinkedTerms, inputs: Inputs): Tally {
  const values = group.axes.map((axis) => {
    const { low, high } = readAxis(axis, inputs);
    return (low + high) / 2;
  });
  return tallyAt(group, values);
}

const isLess = (a: Tally, b: Tally): boolean => a.sum < b.sum || (a.sum === b.sum && a.peak < b.peak);

/** The extremes of `count` cells, `stride` apart. */
function swingOver(cells: readonly Tally[], first: number, stride: number, count: number): Swing {
  let least = cells[first] as Tally;
  let most = least;
  for (let index = 1; index < count; index++) {
    const cell = cells[first + index * stride] as Tally;
    if (isLess(cell, least)) least = cell;
    if (isLess(most, cell)) most = cell;
  }
  return { least, most };
}

/** The probes of each axis. */
type Grid = readonly (readonly number[])[];

/** The tally at every combination of probes, the first axis varying fastest. Equal tallies are one object. */
function tabulate(group: LinkedTerms, grid: Grid): { cells: Tally[]; tallies: Tally[] } {
  const size = grid.reduce((product, values) => product * values.length, 1);
  const tallies: Tally[] = [];
  const cells: Tally[] = [];
  const point: number[] = [];
  for (let cell = 0; cell < size; cell++) {
    for (let axis = 0, rest = cell; axis < grid.length; axis++) {
      const values = grid[axis] as number[];
      point[axis] = values[rest % values.length] as number;
      rest = Math.floor(rest / values.length);
    }
    const tally = tallyAt(group, point);
    const seen = tallies.find(({ sum, peak }) => sum === tally.sum && peak === tally.peak);
    if (!seen) tallies.push(tally);
    cells.push(seen ?? tally);
  }
  return { cells, tallies };
}

const NO_SWINGS: Possibilities['swings'] = [];

/** An open group has nearly always not been measured at all, and so is open in the same way as for the last patient. */
const lastExplored = new WeakMap<LinkedTerms, { readonly grid: Grid; readonly found: Possibilities }>();

const areEqual = (a: readonly number[], b: readonly number[] | undefined): boolean =>
  a.length === b?.length && a.every((value, index) => value === b[index]);

/** Tries the group at every combination of probes, so that both of its ends can really be reached. */
export function explore(group: LinkedTerms, inputs: Inputs): Possibilities {
  const { axes, continuous } = group;
  const exact = exactValues(axes, inputs);
  if (exact) {
    const only = tallyAt(group, exact);
    return { least: only, most: only, tallies: [only], swings: NO_SWINGS, continuous };
  }

  const grid = axes.map((axis) => probes(axis, inputs));
  const last = lastExplored.get(group);
  if (last?.grid.every((values, axis) => areEqual(values, grid[axis]))) return last.found;
  const found = exploreGrid(group, grid);
  lastExplored.set(group, { grid, found });
  return found;
}

function exploreGrid(group: LinkedTerms, grid: Grid): Possibilities {
  const { axes, continuous } = group;
  const { cells, tallies } = tabulate(group, grid);
  const swings: (Swing & { input: InputId })[] = [];
  let stride = 1;
  axes.forEach(({ input }, axis) => {
    const count = grid[axis]?.length ?? 1;
    for (let first = 0; count > 1 && first < cells.length; first++) {
      if (Math.floor(first / stride) % count !== 0) continue;
      const { least, most } = swingOver(cells, first, stride, count);
      const isNew = !swings.some((other) => other.input === input && other.least === least && other.most === most);
      if (least.sum < most.sum && isNew) swings.push({ input, least, most });
    }
    stride *= count;
  });
  const { least, most } = swingOver(tallies, 0, 1, tallies.length);
  return { least, most, tallies, swings, continuous };
}
