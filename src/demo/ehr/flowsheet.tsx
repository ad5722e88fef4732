import type { FhirResource, Observation } from 'fhir/r4.js';
import { useState } from 'preact/hooks';
import { timeText } from '../../app/times.js';
import { Panel } from '../../app/view/panel.js';
import { displayOf } from '../../chart/units.js';
import { TESTS } from '../patients/codes.js';
import { SyntheticRecord, type Test } from '../patients/record.js';
import { BEDSIDE_TESTS, testLabel, type Value, valuesIn } from './chart-values.js';

const SETS_SHOWN = 6;

interface Field {
  readonly usual: number;
  readonly min: number;
  readonly max: number;
  /** What "Fill in worse values" adds, up to the limits. */
  readonly worsening: number;
}

const FIELDS = {
  spo2: { usual: 97, min: 50, max: 100, worsening: -3 },
  'oxygen-flow': { usual: 0, min: 0, max: 60, worsening: 2 },
  'respiratory-rate': { usual: 16, min: 4, max: 60, worsening: 4 },
  systolic: { usual: 124, min: 50, max: 260, worsening: -6 },
  diastolic: { usual: 76, min: 25, max: 160, worsening: -3 },
  pulse: { usual: 78, min: 25, max: 220, worsening: 12 },
  temperature: { usual: 37, min: 30, max: 42, worsening: 0.4 },
  gcs: { usual: 15, min: 3, max: 15, worsening: 0 },
} satisfies Partial<Record<Test, Field>>;

type Sign = keyof typeof FIELDS;
const SIGNS = Object.keys(FIELDS) as Sign[];

interface Props {
  patientId: string;
  observations: readonly Observation[];
  isBusy: boolean;
  chart: (observations: readonly FhirResource[]) => void;
}

/** Starts from the last set, so that only what has changed need be typed. */
function NewSet({ values, patientId, isBusy, chart }: Omit<Props, 'observations'> & { values: readonly Value[] }) {
  const [typed, setTyped] = useState<Partial<Record<Sign, string>>>({});
  const textOf = (sign: Sign): string =>
    typed[sign] ?? String(values.find(({ test }) => test === sign)?.value ?? FIELDS[sign].usual);
  const numberOf = (sign: Sign): number => Number(textOf(sign));

  function worse(sign: Sign): string {
    const { min, max, worsening } = FIELDS[sign];
    return String(Math.round(Math.min(max, Math.max(min, numberOf(sign) + worsening)) * 10) / 10);
  }

  function submit(event: Event): void {
    event.preventDefault();
    if (isBusy) return;
    const record = new SyntheticRecord(patientId, Date.now(), { name: '', age: 0, gender: 'unknown' }).vitals(0, {
      spo2: numberOf('spo2'),
      oxygen: numberOf('oxygen-flow'),
      rate: numberOf('respiratory-rate'),
      pressure: [numberOf('systolic'), numberOf('diastolic')],
      pulse: numberOf('pulse'),
      temperature: numberOf('temperature'),
      gcs: numberOf('gcs'),
    });
    chart(record.resources.filter(({ resourceType }) => resourceType === 'Observation'));
  }

  return (
    <form class="observe" aria-label="New observations" onSubmit={submit}>
      <div class="fields">
        {SIGNS.map((sign) => (
          <label key={sign} class="small">
            {testLabel(sign)} {displayOf(TESTS[sign][1])}
            <input
              type="number"
              required
              min={FIELDS[sign].min}
              max={FIELDS[sign].max}
              step={sign === 'temperature' || sign === 'oxygen-flow' ? 0.1 : 1}
              value={textOf(sign)}
              onInput={({ currentTarget: { value } }) => setTyped((earlier) => ({ ...earlier, [sign]: value }))}
            />
          </label>
        ))}
      </div>
      <div class="buttons">
        <button
          type="button"
          class="button"
          onClick={() => setTyped(Object.fromEntries(SIGNS.map((sign) => [sign, worse(sign)])))}
        >
          Fill in worse values
        </button>
        <button class="button primary" aria-disabled={isBusy}>
          Chart observations
        </button>
        <span class="small">An oxygen flow of 0 is air.</span>
      </div>
    </form>
  );
}

function cellText(value: Value | undefined): string {
  if (!value) return '–';
  return value.test === 'oxygen-flow' && value.value === 0 ? 'Air' : `${value.value} ${value.unit}`.replace(' %', '%');
}

/** The latest sets of observations, and a form for the next. */
export function Flowsheet({ observations, ...rest }: Props) {
  const values = valuesIn(observations).filter(({ test }) => BEDSIDE_TESTS.includes(test));
  const times = [...new Set(values.map(({ time }) => time))].slice(0, SETS_SHOWN).reverse();
  return (
    <Panel title="Observations">
      <div class="flowsheet" tabIndex={0} role="group" aria-label="Flowsheet">
        <table>
          <thead>
            <tr>
              <th scope="col">Time</th>
              {BEDSIDE_TESTS.map((test) => (
                <th key={test} scope="col">
                  {testLabel(test)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {times.map((time) => (
              <tr key={time}>
                <th scope="row" class="muted">
                  {timeText(Date.parse(time))}
                </th>
                {BEDSIDE_TESTS.map((test) => (
                  <td key={test}>{cellText(values.find((value) => value.test === test && value.time === time))}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <NewSet key={times.at(-1)} values={values} {...rest} />
    </Panel>
  );
}
