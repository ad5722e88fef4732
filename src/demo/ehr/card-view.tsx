import MarkdownIt from 'markdown-it';
import { useState } from 'preact/hooks';
import { IndicatorLabel } from '../../app/view/headline.js';
import { Icon } from '../../app/view/icon.js';
import type { Coding } from '../../verdict/service-definition.js';
import type { Card, Suggestion } from '../../cards/cds-hooks.js';

// By default it escapes HTML and refuses script links.
const markdown = new MarkdownIt().disable('image');

interface Props {
  card: Card;
  /** While it is, the card may be about to change, and takes no order. */
  isBusy: boolean;
  isDone: (suggestion: Suggestion) => boolean;
  accept: (suggestion: Suggestion) => void;
  dismiss: (reason: Coding | undefined) => void;
  launch: (url: string) => void;
}

export function CardView({ card, isBusy, isDone, accept, dismiss, launch }: Props) {
  const { indicator, summary, detail, source, suggestions = [], links = [], overrideReasons = [] } = card;
  const [isDismissing, setDismissing] = useState(false);
  return (
    <article class={`card ${indicator}`} aria-label="Card">
      <header>
        <IndicatorLabel indicator={indicator} />
        <span class="small">Source: {source.label}</span>
        <h2 class="summary">{summary}</h2>
      </header>
      <div class="detail" dangerouslySetInnerHTML={{ __html: markdown.render(detail) }} />
      <footer class="buttons">
        {suggestions.map((suggestion) => (
          <button
            key={suggestion.uuid}
            class="button primary"
            aria-disabled={isBusy || isDone(suggestion)}
            onClick={() => isBusy || isDone(suggestion) || accept(suggestion)}
          >
            {isDone(suggestion) && <Icon name="done" />}
            {suggestion.label}
          </button>
        ))}
        <div class="buttons links">
          {links.map(({ label, url, type }) =>
            type === 'smart' ? (
              <button key={url} class="button" onClick={() => launch(url)}>
                <Icon name="open" /> {label}
              </button>
            ) : (
              <a key={url} class="button" href={url} target="_blank" rel="noreferrer">
                <Icon name="open" /> {label}
              </a>
            ),
          )}
          <button class="button quiet" aria-expanded={isDismissing} onClick={() => setDismissing(!isDismissing)}>
            Dismiss
          </button>
        </div>
      </footer>
      {isDismissing && (
        <div class="buttons reasons" role="group" aria-label="Reason for dismissing">
          {[...overrideReasons, undefined].map((reason) => (
            <button key={reason?.code} class="button" onClick={() => dismiss(reason)}>
              {reason?.display ?? 'No reason'}
            </button>
          ))}
        </div>
      )}
    </article>
  );
}
