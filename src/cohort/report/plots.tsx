import type { ComponentChildren } from 'preact';
import type { NetBenefit } from '../statistics/cut-offs.js';
import type { Interval } from '../statistics/intervals.js';
import { decimal, percent } from '../validation/figures.js';
import type { Population } from '../validation/population.js';

interface Axis {
  readonly label: string;
  readonly least: number;
  readonly most: number;
  readonly tick: (value: number) => string;
}

type Point = readonly [x: number, y: number];

const [LEFT, TOP, SIDE] = [50, 8, 230];
const round = (value: number): number => Math.round(value * 10) / 10;
const percentAxis = (label: string, most: number): Axis => ({
  label,
  least: 0,
  most,
  tick: (value) => percent(value, 0),
});

/** The least end for an axis that holds the value and divides into five round steps. */
const axisEnd = (value: number): number => [0.05, 0.1, 0.25, 0.5, 0.75].find((end) => end >= value) ?? 1;

const valueAt = ({ least, most }: Axis, share: number): number => least + share * (most - least);
const shareOf = ({ least, most }: Axis, value: number): number => (value - least) / (most - least);

/** Coordinates within the plot's square, whose origin is at its top left. */
const placer =
  (x: Axis, y: Axis) =>
  (point: Point): Point => [round(SIDE * shareOf(x, point[0])), round(SIDE * (1 - shareOf(y, point[1])))];

function Plot(props: { title: string; note: string; x: Axis; y: Axis; children: ComponentChildren }) {
  const { title, note, x, y, children } = props;
  return (
    <figure>
      <figcaption>
        <strong>{title}</strong> {note}
      </figcaption>
      <svg
        viewBox={`0 0 ${LEFT + SIDE + 16} ${TOP + SIDE + 40}`}
        role="img"
        aria-label={`${title}: ${y.label} against ${x.label}`}
      >
        <g transform={`translate(${LEFT} ${TOP})`}>
          {[0, 0.2, 0.4, 0.6, 0.8, 1].map((step) => (
            <>
              <path class="grid" d={`M${round(step * SIDE)} 0V${SIDE}M0 ${round(step * SIDE)}H${SIDE}`} />
              <text x={round(step * SIDE)} y={SIDE + 15} text-anchor="middle">
                {x.tick(valueAt(x, step))}
              </text>
              <text x={-6} y={round((1 - step) * SIDE) + 3.5} text-anchor="end">
                {y.tick(valueAt(y, step))}
              </text>
            </>
          ))}
          <text class="axis" x={SIDE / 2} y={SIDE + 33} text-anchor="middle">
            {x.label}
          </text>
          <text class="axis" transform={`translate(-40 ${SIDE / 2}) rotate(-90)`} text-anchor="middle">
            {y.label}
          </text>
          {/* A nested svg clips what runs off the axes. */}
          <svg x={-4} y={-4} width={SIDE + 8} height={SIDE + 8} viewBox={`-4 -4 ${SIDE + 8} ${SIDE + 8}`}>
            {children}
          </svg>
        </g>
      </svg>
    </figure>
  );
}

const Line = ({ kind, points }: { kind: string; points: readonly Point[] }) => (
  <polyline class={kind} points={points.join(' ')} />
);

const Diagonal = () => <path class="reference" d={`M0 ${SIDE}L${SIDE} 0`} />;

interface Props {
  readonly population: Population;
}

export function RocPlot({ population: { roc, youden } }: Props) {
  const [x, y] = [percentAxis('False positive rate', 1), percentAxis('Sensitivity', 1)];
  const place = placer(x, y);
  const [cx, cy] = place([1 - (youden?.specificity?.estimate ?? 0), youden?.sensitivity?.estimate ?? 0]);
  return (
    <Plot title="ROC curve" note="The dot is Youden’s optimum." x={x} y={y}>
      <Diagonal />
      <g class="own">
        <Line kind="series" points={roc.map(({ sensitivity, specificity }) => place([1 - specificity, sensitivity]))} />
        {youden && <circle cx={cx} cy={cy} r={3.5} />}
      </g>
    </Plot>
  );
}

export function CalibrationPlot({ population: { calibration } }: Props) {
  const groups = calibration?.groups ?? [];
  if (groups.length === 0) return null;
  const most = axisEnd(Math.max(...groups.flatMap(({ predicted, observed }) => [predicted, observed?.high ?? 0])));
  const [x, y] = [percentAxis('Predicted risk', most), percentAxis('Observed risk', most)];
  const place = placer(x, y);
  const marks = groups.flatMap(({ predicted, observed }) => {
    if (!observed) return [];
    const at = (risk: number): Point => place([predicted, risk]);
    return [{ centre: at(observed.estimate), ends: [at(observed.low), at(observed.high)] }];
  });
  return (
    <Plot title="Calibration" note="Above the diagonal, risk is understated." x={x} y={y}>
      <Diagonal />
      <g class="own">
        <Line kind="series thin" points={marks.map(({ centre }) => centre)} />
        {marks.map(({ centre: [cx, cy], ends }) => (
          <>
            <Line kind="whisker" points={ends} />
            <circle cx={cx} cy={cy} r={3} />
          </>
        ))}
      </g>
    </Plot>
  );
}

export function DecisionPlot({ population }: Props) {
  const { decisionCurve, recalibrated, events, n } = population;
  const local = recalibrated?.decisionCurve ?? [];
  if (decisionCurve.length + local.length === 0) return null;
  const x = percentAxis('Risk at which you would act', 0.5);
  // One step of the axis is under zero, to show where acting on the score does harm.
  const step = Math.ceil((25 * events) / n) / 100;
  const y: Axis = { label: 'Net benefit', least: -step, most: 4 * step, tick: (value) => decimal(value, 2) };
  const place = placer(x, y);
  const line = (curve: readonly NetBenefit[], of: 'score' | 'everyone') =>
    curve.map((point) => place([point.threshold, point[of]]));
  return (
    <Plot title="Decision curve" note="Dotted: if recalibrated. Grey: acting on all or none." x={x} y={y}>
      <Line kind="reference" points={[place([0, 0]), place([x.most, 0])]} />
      <Line kind="reference" points={line(local.length > 0 ? local : decisionCurve, 'everyone')} />
      <g class="recalibrated">
        <Line kind="series" points={line(local, 'score')} />
      </g>
      <g class="own">
        <Line kind="series" points={line(decisionCurve, 'score')} />
      </g>
    </Plot>
  );
}

const FOREST_WIDTH = 220;
const forestX = (area: number): number => round(10 + (FOREST_WIDTH - 20) * Math.max(0, (area - 0.5) / 0.5));
const FOREST_TICKS = [0.5, 0.6, 0.7, 0.8, 0.9, 1];

export const ForestScale = () => (
  <svg class="forest" width={FOREST_WIDTH} height={14} role="img" aria-label="AUROC from 0.5 to 1">
    {FOREST_TICKS.map((tick) => (
      <text x={forestX(tick)} y={11} text-anchor="middle">
        {decimal(tick, 1)}
      </text>
    ))}
  </svg>
);

export const ForestMark = ({ auroc }: { auroc: Interval | null }) => (
  <svg class="forest own" width={FOREST_WIDTH} height={28} aria-hidden="true">
    <path class="grid" d={FOREST_TICKS.map((tick) => `M${forestX(tick)} 0V28`).join('')} />
    {auroc && <path class="whisker" d={`M${forestX(auroc.low)} 14H${forestX(auroc.high)}`} />}
    {auroc && auroc.estimate >= 0.5 && <circle cx={forestX(auroc.estimate)} cy={14} r={3.5} />}
  </svg>
);
