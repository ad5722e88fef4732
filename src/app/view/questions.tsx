import { useRef } from 'preact/hooks';
import { capitalised, listText } from '../../common/text.js';
import { consequences, decidedBy, openInputs } from '../open-inputs.js';
import { type InputId, INPUTS, isLaboratory } from '../../chart/catalogue.js';
import type { Worksheet } from '../worksheet.js';
import { AnswerButtons, EnteredMark, NumberField, promptFor } from './entry-controls.js';
import { Panel } from './panel.js';

function Question({ id, sheet }: { id: InputId; sheet: Worksheet }) {
  const unanswered = sheet.without(id);
  const { readings, pending } = unanswered.situation;
  const moved = decidedBy(unanswered, id).map(({ score }) => score.name);
  const hints = [
    readings[id].doubt,
    pending?.has(id) && 'ordered, and awaiting its result',
    moved.length > 0 ? `decides ${listText(moved)}` : 'no longer changes a band',
  ];
  return (
    <div class="question" data-input={id}>
      <div class="asked">
        <h3>{promptFor(id)}</h3>
        <p class="small">{hints.flatMap((hint) => (hint ? `${capitalised(hint)}.` : [])).join(' ')}</p>
      </div>
      {INPUTS[id].answers ? (
        <AnswerButtons id={id} sheet={sheet} effects={(answer) => consequences(unanswered, id, answer)} />
      ) : (
        <NumberField id={id} sheet={sheet} />
      )}
      <EnteredMark id={id} sheet={sheet} />
    </div>
  );
}

const MOST_TESTS_SHOWN = 3;

export function Questions({ sheet }: { sheet: Worksheet }) {
  // A question keeps its place once asked, so that nothing moves from under the hand that is answering.
  const asked = useRef(new Set<InputId>()).current;
  // A half-typed number leaves its input unknown for a moment, which is no reason to ask about it.
  if (Object.keys(sheet.problems).length === 0) for (const id of openInputs(sheet.assessment)) asked.add(id);
  if (asked.size === 0) return null;

  // A long list of tests would read as advice to order them.
  const isFolded = openInputs(sheet.charted).filter(isLaboratory).length > MOST_TESTS_SHOWN;
  const folded = isFolded ? [...asked].filter(isLaboratory) : [];
  const rows = (ids: readonly InputId[]) => ids.map((id) => <Question key={id} id={id} sheet={sheet} />);
  const open = openInputs(sheet.assessment).length;
  return (
    <Panel title="To settle the band" class="questions" aside={open === 0 ? 'Nothing left open' : `${open} open`}>
      {rows([...asked].filter((id) => !folded.includes(id)))}
      {isFolded && (
        <details>
          <summary>Laboratory results, if you have them</summary>
          {rows(folded)}
        </details>
      )}
    </Panel>
  );
}
