/** Undefined when it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    // Trimming also drops a byte-order mark.
    return JSON.parse(text.trim());
  } catch {
    return undefined;
  }
}

function complaintAbout(text: string): string {
  try {
    JSON.parse(text);
    return '';
  } catch (error) {
    return (error as Error).message;
  }
}

const isStrayToken = (complaint: string): boolean => /^Unexpected token|is not valid JSON$/.test(complaint);

/** V8 gives no position for a stray token, so this finds the shortest run of whole lines that has it. */
function placeOfStrayToken(text: string): number {
  let [from, to] = [0, text.length];
  while (from < to) {
    const middle = (from + to) >>> 1;
    const end = text.indexOf('\n', middle) + 1 || text.length;
    const start = middle === 0 ? 0 : text.lastIndexOf('\n', middle - 1) + 1;
    if (isStrayToken(complaintAbout(text.slice(0, end)))) to = start;
    else from = end;
  }
  return to;
}

/** The line, from 1, at which JSON.parse gives up on this text. Its own message quotes the text, and may not be shown. */
export function lineOfJsonError(text: string): number {
  const complaint = complaintAbout(text);
  const position = isStrayToken(complaint)
    ? placeOfStrayToken(text)
    : Math.min(Number(/at position (\d+)/.exec(complaint)?.[1] ?? Infinity), text.trimEnd().length);
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < position; at = text.indexOf('\n', at + 1)) line++;
  return line;
}
