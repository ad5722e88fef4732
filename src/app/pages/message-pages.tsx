import type { Problem } from '../problem.js';
import { Icon } from '../view/icon.js';

export function WaitingPage({ text }: { text: string }) {
  return (
    <main class="lone waiting">
      <h1 aria-live="polite">{text}</h1>
    </main>
  );
}

export function ProblemPage({ problem: { title, advice, retry } }: { problem: Problem }) {
  return (
    <main class="lone panel stack">
      <div class="emblem warning">
        <Icon name="warning" />
      </div>
      <div role="alert">
        <h1>{title}</h1>
        <p class="muted">{advice}</p>
      </div>
      <div class="buttons">
        {retry && (
          <a class="button primary" href={retry.url}>
            {retry.label}
          </a>
        )}
        <a class="button" href="calculator">
          Use the calculator
        </a>
      </div>
    </main>
  );
}
