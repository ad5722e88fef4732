/** The templates as an EHR with small pages would run them. */
export const inPagesOf = (count: number, templates: Readonly<Record<string, string>>): Record<string, string> =>
  Object.fromEntries(
    Object.entries(templates).map(([key, url]) => [key, url.replace(/_count=\d+/, `_count=${count}`)]),
  );
