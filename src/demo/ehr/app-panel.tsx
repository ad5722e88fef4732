import { Icon } from '../../app/view/icon.js';

interface Props {
  address: string;
  openInTab: () => void;
  close: () => void;
}

const focus = (button: HTMLButtonElement | null): void => button?.focus();

export function AppPanel({ address, openInTab, close }: Props) {
  return (
    <aside class="app-panel" aria-label="SMART app">
      <header>
        <h2>SMART app</h2>
        <button class="button quiet" onClick={openInTab}>
          <Icon name="open" /> New tab
        </button>
        <button class="button quiet" onClick={close} ref={focus}>
          <Icon name="close" /> Close
        </button>
      </header>
      <iframe key={address} title="COVID-19 prognosis" src={address} allow="clipboard-write" />
    </aside>
  );
}
