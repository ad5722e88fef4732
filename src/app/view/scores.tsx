import { useState } from 'preact/hooks';
import type { Assessment } from '../../verdict/assessment.js';
import { caveatsOf } from '../../cards/cautions.js';
import { capitalised } from '../../common/text.js';
import { resultText } from '../../cards/phrases.js';
import { bandWords } from '../../cards/score-lines.js';
import type { Stance, Standing } from '../../verdict/standing.js';
import { Contributions } from './contributions.js';
import { Icon } from './icon.js';
import { Panel } from './panel.js';
import { RangeBar } from './range-bar.js';
import { ScoreNotes } from './score-notes.js';

const TONES: Partial<Record<Stance, string>> = {
  low: 'low',
  intermediate: 'intermediate',
  high: 'high',
  'outcome-met': 'high',
  'could-be-high': 'intermediate open',
  'not-high': 'open',
};

const WITHOUT_BAND: Partial<Record<Stance, string>> = {
  'not-applicable': 'does not apply',
  'outcome-met': 'already hypoxaemic',
  withheld: 'no reassurance',
  lacking: 'too little known',
};

interface Props {
  standing: Standing;
  assessment: Assessment;
  charted: Standing | undefined;
}

function ScoreRow({ standing, assessment, charted }: Props) {
  const { score, result, stance } = standing;
  const band = bandWords(standing);
  const [isOpen, setOpen] = useState(false);
  const range = result.status === 'not-applicable' ? undefined : result;
  const earlier = charted?.result.status === 'not-applicable' ? undefined : charted?.result;
  const before = range && earlier && (earlier.low !== range.low || earlier.high !== range.high) ? earlier : undefined;
  const words =
    (stance === 'could-be-high' ? 'could be high' : band) ??
    WITHOUT_BAND[stance] ??
    (score.advisory ? 'advisory' : undefined);
  const mayReassure = assessment.unmet.length === 0 && stance !== 'outcome-met' && stance !== 'lacking';
  return (
    <article class={`score ${stance === 'lacking' ? 'lacking' : ''}`} data-score={score.id} aria-label={score.name}>
      <div class="name">
        <h3>{score.name}</h3>
        <p class="small">{capitalised(score.outcome)}</p>
      </div>
      <div class="result">
        {range && (
          <p>
            <b class="figure">{resultText(score, range)}</b>
            {score.unit === 'points' && <span class="small"> of {score.scale.high}</span>}
          </p>
        )}
        {words && <span class={`tag ${TONES[stance] ?? ''}`}>{capitalised(words)}</span>}
      </div>
      {range && <RangeBar score={score} range={range} before={before} mayReassure={mayReassure} />}
      <ScoreNotes standing={standing} before={before} />
      {range && (
        <button class="button quiet" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name="back" /> What contributes<span class="unseen"> to {score.name}</span>
        </button>
      )}
      {range && isOpen && <Contributions score={score} assessment={assessment} />}
    </article>
  );
}

/** `charted` is the assessment before any entry, where there is a chart to compare with. */
export function Scores({ assessment, charted }: { assessment: Assessment; charted?: Assessment }) {
  const { standings } = assessment;
  const footnotes = caveatsOf(assessment);
  return (
    <Panel title="Scores" class="scores" aside="Evidence for the verdict. A range allows for what is not known">
      {standings.map(
        (standing, index) =>
          !standing.score.pool && (
            <ScoreRow
              key={standing.score.id}
              standing={standing}
              assessment={assessment}
              charted={charted?.standings[index]}
            />
          ),
      )}
      {footnotes.length > 0 && <p class="small footnote">{footnotes.join(' ')}</p>}
    </Panel>
  );
}
