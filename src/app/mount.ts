// The browser's half of src/server/pages/send-page.ts.
import { type ComponentChild, render } from 'preact';

const root = document.getElementById('root') as HTMLElement;

export const pageSettings = (): unknown => JSON.parse(root.dataset.settings ?? '');

export function show(page: ComponentChild): void {
  render(page, root);
}
