import type { ComponentChildren } from 'preact';

interface Props {
  title: string;
  /** Shown beside the title. */
  aside?: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}

export function Panel({ title, aside, class: name = '', children }: Props) {
  return (
    <section class={`panel ${name}`} aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside && <div class="small">{aside}</div>}
      </header>
      {children}
    </section>
  );
}
