import { useState } from 'preact/hooks';
import { assumptionsText } from '../../cards/evidence.js';
import { NOTHING_KNOWN } from '../../chart/situation.js';
import { INPUT_IDS } from '../../chart/catalogue.js';
import type { Site } from '../../site/site.js';
import { type Custom, CUSTOMS } from '../unit-choices.js';
import { Actions } from '../view/actions.js';
import { CalculatorForm } from '../view/calculator-form.js';
import { Headline } from '../view/headline.js';
import { Icon } from '../view/icon.js';
import { Scores } from '../view/scores.js';
import { SmallPrint } from '../view/small-print.js';
import { useWorksheet } from '../worksheet.js';

export function CalculatorPage({ site, clock }: { site: Site; clock: () => number }) {
  const [custom, setCustom] = useState<Custom>('SI');
  const sheet = useWorksheet(NOTHING_KNOWN, site, custom);
  const { assessment, given, problems } = sheet;
  const assumed = assumptionsText(assessment);
  return (
    <>
      <header class="banner">
        <div class="patient">
          <h1>COVID-19 prognosis calculator</h1>
          <p>For an adult with confirmed COVID-19, at first presentation</p>
        </div>
        <Actions sheet={sheet} at={clock()} />
      </header>
      <main class="sheet stack calculator">
        <div class="status small">
          <p>
            <Icon name="lock" /> What you type stays in this browser
          </p>
          <div class="answers" role="group" aria-label="Units for empty fields">
            {(Object.keys(CUSTOMS) as Custom[]).map((name) => (
              <button key={name} class="button" aria-pressed={name === custom} onClick={() => setCustom(name)}>
                <b>
                  {name === custom && <Icon name="done" />}
                  {name} units
                </b>
              </button>
            ))}
          </div>
          <button class="button quiet undo-all" onClick={() => sheet.undo(INPUT_IDS)}>
            <Icon name="undo" /> Clear all
          </button>
        </div>
        <div class="columns">
          <CalculatorForm sheet={sheet} />
          <div class="stack results">
            {given.length > 0 && !problems.age ? (
              <Headline assessment={assessment} />
            ) : (
              <section class="headline" aria-label="Summary">
                <p class="summary">{problems.age ? 'Enter an age of 18 or more.' : 'Enter what you know.'}</p>
                <p>Whatever you leave blank counts as unknown, never as normal. The ranges narrow as you go.</p>
              </section>
            )}
            {!problems.age && <Scores assessment={assessment} />}
            {assumed && given.length > 0 && !problems.age && <p class="small">Assumed: {assumed}.</p>}
          </div>
        </div>
      </main>
      <SmallPrint />
    </>
  );
}
