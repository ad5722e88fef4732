import { askedInputs } from '../open-inputs.js';
import { type InputId, INPUTS, isNo, isYes } from '../../chart/catalogue.js';
import { EMPTY_CHART } from '../../chart/situation.js';
import { capitalised } from '../../common/text.js';
import type { Worksheet } from '../worksheet.js';
import { Field, promptFor } from './entry-controls.js';
import { Fold } from './fold.js';
import { Icon } from './icon.js';
import { groupInputs, isBedside, shownInputs } from './input-groups.js';
import { Panel } from './panel.js';

interface Props {
  sheet: Worksheet;
  /** Whatever is not ticked or typed is absent, as it is in a chart that does not mention it. */
  isRestAbsent: boolean;
  setRestAbsent: (isAbsent: boolean) => void;
}

const HINTS: Partial<Record<InputId, string>> = {
  comorbidities:
    'Count: chronic cardiac, respiratory (not asthma), kidney (eGFR ≤ 30), liver, neurological or connective tissue disease; dementia; diabetes; HIV; cancer; obesity.',
};

const isAbsentUnlessSaid = (id: InputId): boolean => EMPTY_CHART.recorded[id].basis === 'none-recorded';
const isTick = (id: InputId): boolean => isAbsentUnlessSaid(id) && INPUTS[id].answers !== undefined;

/** A tick that another one implies, as dialysis does kidney disease, is shown too. */
function Tick({ id, sheet }: { id: InputId; sheet: Worksheet }) {
  const { inputs } = sheet.assessment;
  const isTicked = sheet.entries[id]?.given === true;
  return (
    <button
      class={`button tick ${isYes(inputs, id) ? 'present' : isNo(inputs, id) ? 'absent' : ''}`}
      title={promptFor(id)}
      aria-pressed={isYes(inputs, id)}
      onClick={() => (isTicked ? sheet.undo([id]) : sheet.enter(id, true))}
    >
      <Icon name={isYes(inputs, id) ? 'done' : 'add'} />
      {capitalised(INPUTS[id].label)}
    </button>
  );
}

function Conditions({ ids, sheet, isRestAbsent, setRestAbsent }: Props & { ids: readonly InputId[] }) {
  const ticks = ids.filter(isTick);
  const counts = ids.filter((id) => isAbsentUnlessSaid(id) && !isTick(id));
  const isAnyGiven = [...ticks, ...counts].some((id) => (sheet.entered[id]?.low ?? 0) > 0);
  const field = (id: InputId) => <Field key={id} id={id} sheet={sheet} hint={HINTS[id]} />;
  return (
    <Panel title="History and complications" aside="Tick any that apply">
      {groupInputs(ticks).map(({ title, ids: group }) => (
        <div key={title} class="ticks-of" role="group" aria-label={title}>
          <h3 class="group">{title}</h3>
          {group.map((id) => (
            <Tick key={id} id={id} sheet={sheet} />
          ))}
        </div>
      ))}
      {counts.map(field)}
      <div class="answers none">
        <button class="button" aria-pressed={isRestAbsent} onClick={() => setRestAbsent(!isRestAbsent)}>
          <b>
            {isRestAbsent && <Icon name="done" />}
            {isAnyGiven ? 'None of the others' : 'None of these'}
          </b>
        </button>
      </div>
      <Fold title="Answer them one by one, with definitions">
        {() => ids.filter((id) => isTick(id) || id === 'barthel').map(field)}
      </Fold>
    </Panel>
  );
}

export function CalculatorForm(props: Props) {
  const { sheet } = props;
  const shown = shownInputs(sheet);
  const asked = sheet.given.length > 0 ? askedInputs(sheet.assessment) : [];
  // The Barthel index is only another way to answer the question on dependency.
  const conditions = shown.filter((id) => isAbsentUnlessSaid(id) || id === 'barthel');
  const results = shown.filter((id) => INPUTS[id].kind === 'laboratory');
  const person = shown.filter((id) => !isBedside(id) && !conditions.includes(id) && !results.includes(id));
  const fields = (ids: readonly InputId[]) =>
    ids.map((id) => (
      <Field
        key={id}
        id={id}
        sheet={sheet}
        mark={asked.includes(id) && <span class="tag info">Could change the verdict</span>}
      />
    ));
  return (
    <div class="stack">
      <Panel title="Patient">{fields(person)}</Panel>
      <Panel title="Vital signs and bedside">{fields(shown.filter(isBedside))}</Panel>
      <Conditions {...props} ids={conditions} />
      <Panel title="Laboratory" aside="Only those that you have">
        {fields(results)}
      </Panel>
    </div>
  );
}
