import type { Observation, RiskAssessment, ServiceRequest } from 'fhir/r4.js';
import { timeText } from '../../app/times.js';
import { Panel } from '../../app/view/panel.js';
import { capitalised } from '../../common/text.js';
import { QUANTITIES } from '../../chart/quantities.js';
import { TESTS } from '../patients/codes.js';

const when = (time = ''): string => timeText(Date.parse(time));

export function Orders({ orders, deliver }: { orders: readonly ServiceRequest[]; deliver: (id: string) => void }) {
  return (
    <Panel title="Orders">
      {orders.map(({ id = '', code, status, authoredOn }) => (
        <div key={id} class="line">
          <p>
            <b>{capitalised(code?.text ?? '')}</b>{' '}
            <span class={`tag ${status === 'active' ? 'info' : 'low'}`}>{capitalised(status)}</span>{' '}
            <span class="small">{when(authoredOn)}</span>
          </p>
          {status === 'active' && code?.coding?.[0]?.system === 'http://loinc.org' && (
            <button class="button primary" onClick={() => deliver(id)}>
              Make the result arrive
            </button>
          )}
        </div>
      ))}
    </Panel>
  );
}

export function Assessments({ assessments }: { assessments: readonly RiskAssessment[] }) {
  return (
    <Panel title="Filed assessments">
      {assessments.map(({ id, code, status, occurrenceDateTime, prediction = [], note = [] }) => (
        <div key={id} class="filed">
          <p>
            <b>{code?.text}</b> <span class="tag">{capitalised(status)}</span>{' '}
            <span class="small">{when(occurrenceDateTime)}</span>
          </p>
          <ul>
            {prediction.map(({ rationale }) => (
              <li key={rationale}>{rationale}</li>
            ))}
          </ul>
          <p class="small">{note.map(({ text }) => text).join(' ')}</p>
        </div>
      ))}
    </Panel>
  );
}

const LABELS: Partial<Record<string, { label: string }>> = {
  ...QUANTITIES,
  'urea-nitrogen': { label: 'urea nitrogen' },
  'creatinine-molar': QUANTITIES.creatinine,
};

/** The newest value of each test, from Observations that come newest first. */
export function Results({ observations }: { observations: readonly Observation[] }) {
  const values = observations.flatMap((whole) => (whole.component ?? [whole]).map((part) => ({ part, whole })));
  const latest = Object.entries(TESTS).flatMap(([test, [{ code }]]) => {
    const found = values.find(({ part }) => part.code.coding?.[0]?.code === code);
    return found ? { label: capitalised(LABELS[test]?.label ?? test), ...found } : [];
  });
  return (
    <Panel title="Latest results" aside="With their UCUM units, as the FHIR server holds them">
      <dl class="results">
        {latest.map(({ label, part: { valueQuantity }, whole }) => (
          <div key={label}>
            <dt class="small">{label}</dt>
            <dd>
              <b>{valueQuantity?.value}</b> <span class="small">{valueQuantity?.unit}</span>
            </dd>
            <dd class="small">{when(whole.effectiveDateTime)}</dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}
