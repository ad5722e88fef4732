import { useState } from 'preact/hooks';
import { Panel } from '../../app/view/panel.js';
import type { Exchange } from './cds-client.js';

function Body({ title, value }: { title: string; value: unknown }) {
  return (
    <div>
      <h3>{title}</h3>
      <pre tabIndex={0}>{value === undefined ? 'No body' : JSON.stringify(value, undefined, 2)}</pre>
    </div>
  );
}

function ExchangeView({ exchange: { title, method, path, status, request, response } }: { exchange: Exchange }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="exchange" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {title} <code>{`${method} ${path}`}</code> <span class={`tag ${status < 400 ? 'low' : 'high'}`}>{status}</span>
      </summary>
      {isOpen && (
        <div class="bodies">
          <Body title="Request" value={request} />
          <Body title="Response" value={response} />
        </div>
      )}
    </details>
  );
}

export function Inspector({ exchanges }: { exchanges: readonly Exchange[] }) {
  return (
    <Panel title="Requests and responses" aside="What this EHR and the service said to each other">
      {exchanges.map((exchange, index) => (
        <ExchangeView key={index} exchange={exchange} />
      ))}
    </Panel>
  );
}
