import type { ComponentChildren } from 'preact';
import type { Problem } from '../problem.js';
import { Icon } from './icon.js';

export function Notice({ tone, children }: { tone: 'info' | 'warning' | 'critical'; children: ComponentChildren }) {
  return (
    <div class={`notice ${tone}`} role={tone === 'info' ? 'status' : 'alert'}>
      <Icon name={tone} />
      <div>{children}</div>
    </div>
  );
}

export function ProblemNotice({ problem: { title, advice, retry } }: { problem: Problem }) {
  return (
    <Notice tone="warning">
      <b>{title}.</b> {advice} {retry && <a href={retry.url}>{retry.label}</a>}
    </Notice>
  );
}
