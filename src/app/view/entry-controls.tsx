import { useId, useState } from 'preact/hooks';
import { capitalised } from '../../common/text.js';
import { type InputId, INPUTS } from '../../chart/catalogue.js';
import { chartedMeasurement, isGiven, type Typed } from '../entries.js';
import { firstChoice, unitChoices } from '../unit-choices.js';
import type { Worksheet } from '../worksheet.js';
import { Icon } from './icon.js';

interface Props {
  id: InputId;
  sheet: Worksheet;
}

export const promptFor = (id: InputId): string => INPUTS[id].question ?? capitalised(INPUTS[id].label);

/** Pressing the chosen answer again takes it back. */
export function AnswerButtons({ id, sheet, effects }: Props & { effects?: (answer: boolean) => string[] }) {
  return (
    <div class={effects ? 'answers roomy' : 'answers'} role="group" aria-label={promptFor(id)}>
      {INPUTS[id].answers?.map((word, index) => {
        const answer = index === 1;
        const isChosen = sheet.entries[id] === answer;
        return (
          <button
            key={word}
            class="button"
            aria-pressed={isChosen}
            onClick={() => sheet.enter({ [id]: isChosen ? undefined : answer })}
          >
            <b>
              {isChosen && <Icon name="done" />}
              {capitalised(word)}
            </b>
            {effects?.(answer).map((effect) => (
              <span key={effect}>{effect}</span>
            ))}
          </button>
        );
      })}
    </div>
  );
}

/** Their points go by the laboratory's own range, which differs widely. */
const GRADED_BY_LIMIT: readonly InputId[] = ['urea', 'd-dimer', 'ldh'];

export function NumberField({ id, sheet }: Props) {
  const { rules, custom, charted, entries, problems } = sheet;
  const { label, unit: ownUnit, kind } = INPUTS[id];
  const [isTyping, setTyping] = useState(false);
  const problemId = useId();
  const entry = entries[id];
  const typed: Typed =
    typeof entry === 'object'
      ? entry
      : { text: '', unit: firstChoice(id, rules, custom, chartedMeasurement(charted.situation.readings[id])) };
  const change = (part: Partial<Typed>): void => sheet.enter({ [id]: { ...typed, ...part } });
  const choices = unitChoices(id, rules);
  // The 9 of 95 is no mistake, so a problem is named only once the typing is over.
  const problem = isTyping ? undefined : problems[id];

  const field = (part: 'text' | 'limit', name: string) => (
    <input
      type="text"
      // A phone's number pad has no "<".
      inputMode={kind === 'laboratory' && part === 'text' ? 'text' : 'decimal'}
      autocomplete="off"
      maxLength={12}
      aria-label={name}
      aria-invalid={problem !== undefined}
      aria-describedby={problem && problemId}
      value={typed[part] ?? ''}
      onInput={({ currentTarget }) => {
        setTyping(true);
        change({ [part]: currentTarget.value });
      }}
      onChange={() => setTyping(false)}
      onBlur={() => setTyping(false)}
    />
  );
  return (
    <div class="number-field">
      {field('text', capitalised(label))}
      {choices.length > 1 ? (
        <select
          aria-label={`Unit of ${label}`}
          value={typed.unit}
          onChange={({ currentTarget }) => change({ unit: currentTarget.value })}
        >
          {choices.map((choice) => (
            <option key={choice.label}>{choice.label}</option>
          ))}
        </select>
      ) : (
        <span class="muted">{ownUnit}</span>
      )}
      {GRADED_BY_LIMIT.includes(id) && isGiven(entry) && (
        <p class="limit small">{field('limit', `Upper limit of normal for ${label}`)} upper limit, if known</p>
      )}
      {problem && (
        <p id={problemId} class="field-problem critical" role="alert">
          <Icon name="critical" /> {problem}
        </p>
      )}
    </div>
  );
}

export const EntryControl = (props: Props) =>
  INPUTS[props.id].answers ? <AnswerButtons {...props} /> : <NumberField {...props} />;

/** The mark of an entry, with the way to take it back. */
export function EnteredMark({ id, sheet }: Props) {
  if (!isGiven(sheet.entries[id])) return null;
  return (
    <span class="entered-mark">
      <span class="tag entered">
        <Icon name="edit" /> Entered by hand
      </span>
      <button
        class="button quiet"
        aria-label={`Undo ${INPUTS[id].label}`}
        onClick={({ currentTarget }) => {
          // This button is about to go, and the keyboard's place must not go with it.
          const others = currentTarget.closest('[data-input]')?.querySelectorAll<HTMLElement>('input, button') ?? [];
          [...others].find((control) => control !== currentTarget)?.focus();
          sheet.undo([id]);
        }}
      >
        <Icon name="undo" /> Undo
      </button>
    </span>
  );
}
