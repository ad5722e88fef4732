import { useState } from 'preact/hooks';
import type { Filed } from '../filing/filed.js';
import { timeText } from '../times.js';
import { Panel } from './panel.js';

export function LastFiled({ filed, isCurrent }: { filed: Filed; isCurrent: boolean }) {
  const [isWhole, setWhole] = useState(false);
  return (
    <Panel
      title="Last filed"
      class="last-filed"
      aside={`${timeText(filed.at)}${isCurrent ? ' · unchanged since' : ''}`}
    >
      <p class={isWhole ? '' : 'clamped'}>{filed.note || 'It has no note.'}</p>
      <button class="button quiet" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
        {isWhole ? 'Show less' : 'Show all'}
      </button>
    </Panel>
  );
}
