export function listText(items: readonly string[], conjunction = 'and'): string {
  return items.length < 2 ? (items[0] ?? '') : `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1) ?? ''}`;
}

/** A name such as qSOFA or pH keeps its small first letter. */
export const capitalised = (text: string): string =>
  /^[a-z][A-Z]/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);

/** A sentence under a label, or nothing when there is nothing to say. `mark` goes round the label, as Markdown's ** does. */
export const labelled = (label: string, text: string, mark = ''): string =>
  text && `${mark}${label}:${mark} ${text}${text.endsWith('?') ? '' : '.'}`;

export const counted = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`;
