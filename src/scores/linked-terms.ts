import { type Inputs, rangeOf } from '../chart/catalogue.js';
import type { Range } from '../common/range.js';
import { type Grid, onlyPossibility, type Possibilities, possibilitiesOn, type Tally } from './possibilities.js';
import type { Axis, Term } from './terms.js';

interface Member {
  readonly term: Term;
  readonly points: Term['points'];
  /** Where each of the term's axes is among the group's. */
  readonly positions: readonly number[];
}

const cutsOf = ({ cuts = [] }: Axis, inputs: Inputs): readonly number[] =>
  typeof cuts === 'function' ? cuts(inputs) : cuts;

/** One axis with the cuts of all. Every field is set, so that the hot loop sees one shape. */
function mergeAxes(axes: readonly [Axis, ...Axis[]]): Axis {
  const { input, read, unit, usesLimits } = axes[0];
  const all = (inputs: Inputs): number[] => ([] as number[]).concat(...axes.map((axis) => cutsOf(axis, inputs)));
  return { input, read, unit, usesLimits, cuts: axes.some(({ cuts }) => typeof cuts === 'function') ? all : all({}) };
}

const readAxis = (axis: Axis, inputs: Inputs): Range => axis.read?.(inputs) ?? rangeOf(inputs, axis.input);

/** One value from every step that the range touches. */
function probes(axis: Axis, inputs: Inputs): number[] {
  const { low, high } = readAxis(axis, inputs);
  if (low === high) return [low];
  const values = [low, high];
  for (const cut of cutsOf(axis, inputs)) if (cut > low && cut < high && !values.includes(cut)) values.push(cut);
  return values;
}

const areEqual = (a: readonly number[], b: readonly number[] | undefined): boolean =>
  a.length === b?.length && a.every((value, index) => value === b[index]);

/** Terms that share inputs, such as two cell counts and their ratio. They are bounded together. */
export class LinkedTerms {
  readonly axes: readonly Axis[];
  readonly members: readonly Member[];
  readonly continuous: boolean;
  /** The values that are being tried, one for each axis. */
  private readonly point: Float64Array;
  /** A stepped group has only a few tallies, so each is made once. */
  private readonly steps: Possibilities[] = [];
  /** An open group has nearly always not been measured at all, and so is open in the same way as for the last patient. */
  private last: { readonly grid: Grid; readonly found: Possibilities } | undefined;

  constructor(terms: readonly Term[]) {
    const all = terms.flatMap((term) => term.axes);
    const ids = [...new Set(all.map((axis) => axis.input))];
    this.axes = ids.map((input) => mergeAxes(all.filter((axis) => axis.input === input) as [Axis]));
    this.members = terms.map((term) => ({
      term,
      points: term.points,
      positions: term.axes.map((axis) => ids.indexOf(axis.input)),
    }));
    this.continuous = terms.some((term) => term.continuous);
    this.point = new Float64Array(ids.length);
  }

  /** The points with each axis at the middle of its range. */
  middleSum(inputs: Inputs): number {
    this.moveToMiddle(inputs);
    let sum = 0;
    for (const member of this.members) sum += this.pointsOf(member);
    return sum;
  }

  /** Tries the group at every combination of probes, so that both of its ends can really be reached. */
  explore(inputs: Inputs): Possibilities {
    const isExact = this.moveToMiddle(inputs);
    if (isExact) return this.atPoint();

    const grid = this.axes.map((axis) => probes(axis, inputs));
    if (!this.last?.grid.every((values, axis) => areEqual(values, grid[axis])))
      this.last = { grid, found: possibilitiesOn(grid, this.tabulate(grid), this) };
    return this.last.found;
  }

  /** True when that is the only value that each axis can have. */
  private moveToMiddle(inputs: Inputs): boolean {
    let isExact = true;
    let position = 0;
    for (const axis of this.axes) {
      const { low, high } = readAxis(axis, inputs);
      this.point[position++] = (low + high) / 2;
      isExact &&= low === high;
    }
    return isExact;
  }

  private pointsOf({ points, positions }: Member): number {
    const { point } = this;
    // Most terms have one axis, and spreading a list costs more than they do.
    if (positions.length === 1) return points(point[positions[0] as number] as number);
    return points(...positions.map((position) => point[position] as number));
  }

  private atPoint(): Possibilities {
    let sum = 0;
    let peak = 0;
    for (const member of this.members) {
      const points = this.pointsOf(member);
      sum += points;
      if (points > peak) peak = points;
    }
    for (const step of this.steps) if (step.least.sum === sum && step.least.peak === peak) return step;
    const found = onlyPossibility({ sum, peak }, this.continuous);
    if (!this.continuous && !Number.isNaN(sum)) this.steps.push(found);
    return found;
  }

  /** The tally at every combination of probes, the first axis varying fastest. */
  private tabulate(grid: Grid): Tally[] {
    const size = grid.reduce((product, values) => product * values.length, 1);
    const cells: Tally[] = [];
    for (let cell = 0; cell < size; cell++) {
      for (let axis = 0, rest = cell; axis < grid.length; axis++) {
        const values = grid[axis] as number[];
        this.point[axis] = values[rest % values.length] as number;
        rest = Math.floor(rest / values.length);
      }
      cells.push(this.atPoint().least);
    }
    return cells;
  }
}

export function linkTerms(terms: readonly Term[]): LinkedTerms[] {
  const shareInput = (a: Term, b: Term): boolean => a.axes.some((x) => b.axes.some((y) => x.input === y.input));
  let groups: Term[][] = [];
  for (const term of terms) {
    const linked = groups.filter((group) => group.some((other) => shareInput(term, other)));
    groups = [...groups.filter((group) => !linked.includes(group)), [...linked.flat(), term]];
  }
  return groups.map((group) => new LinkedTerms(group));
}
