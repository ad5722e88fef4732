/** A Lehmer generator: the same numbers on every machine. */
export function seeded(seed: number): () => number {
  let state = (seed * 7919 + 104_729) % 0x7fffffff;
  return () => (state = (state * 48_271) % 0x7fffffff) / 0x7fffffff;
}
