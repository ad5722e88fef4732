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
  /** The labels of the suggestions that have been taken up. */
  accepted: readonly string[];
  accept: (suggestion: Suggestion) => void;
  dismiss: (reason: Coding | undefined) => void;
  launch: (url: string) => void;
}

export function CardView({ card, accepted, accept, dismiss, launch }: Props) {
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
        {suggestions.map((suggestion) => {
          const isDone = accepted.includes(suggestion.label);
          return (
            <button
              key={suggestion.label}
              class="button primary"
              aria-disabled={isDone}
              onClick={() => isDone || accept(suggestion)}
            >
              {isDone && <Icon name="done" />}
              {suggestion.label}
            </button>
          );
        })}
        {links.map(({ label, url }) => (
          <button key={url} class="button" onClick={() => launch(url)}>
            <Icon name="open" /> {label}
          </button>
        ))}
        <button class="button quiet dismiss" aria-expanded={isDismissing} onClick={() => setDismissing(!isDismissing)}>
          Dismiss
        </button>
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
