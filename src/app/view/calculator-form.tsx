import { openInputs } from '../open-inputs.js';
import { type InputId, INPUTS } from '../../chart/catalogue.js';
import type { Worksheet } from '../worksheet.js';
import { EntryControl, promptFor } from './entry-controls.js';
import { groupInputs } from './input-groups.js';
import { Panel } from './panel.js';

const isHistory = (id: InputId): boolean => ['history', 'complication'].includes(INPUTS[id].kind);

const COMORBIDITY_GROUPS =
  'Count: chronic cardiac, respiratory (not asthma), kidney (eGFR ≤ 30), liver, neurological or connective tissue disease; dementia; diabetes; HIV; cancer; obesity.';

export function CalculatorForm({ sheet }: { sheet: Worksheet }) {
  const { assessment, entries, given } = sheet;
  // While most things could change a band, marking them says nothing.
  const decisive = openInputs(assessment).length <= 6 ? openInputs(assessment) : [];
  return (
    <div class="stack">
      {groupInputs(sheet).map(({ title, ids }) => {
        const rest = ids.filter((id) => INPUTS[id].answers && entries[id] === undefined);
        const noToRest = ids.every(isHistory) && (
          <button
            class="button quiet"
            aria-disabled={rest.length === 0}
            onClick={() => sheet.enter(Object.fromEntries(rest.map((id) => [id, false])))}
          >
            No to the rest<span class="unseen"> of {title}</span>
          </button>
        );
        return (
          <Panel key={title} title={title} aside={noToRest}>
            {ids.map((id) => (
              <div
                key={id}
                class={`field ${given.includes(id) ? '' : 'blank'} ${isHistory(id) ? 'wordy' : ''}`}
                data-input={id}
              >
                <div>
                  {promptFor(id)} {decisive.includes(id) && <span class="tag info">Could change a band</span>}
                  {id === 'comorbidities' && <p class="small">{COMORBIDITY_GROUPS}</p>}
                </div>
                <EntryControl id={id} sheet={sheet} />
              </div>
            ))}
          </Panel>
        );
      })}
    </div>
  );
}
