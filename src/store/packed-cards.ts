// A card and its inputs are stored as one compressed value, a third of their size as text.
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { CardRow, Tables } from './tables.js';

/** It runs on every call, and a higher quality saves little. */
const QUICKLY = {
  chunkSize: 4096,
  params: { [constants.BROTLI_PARAM_QUALITY]: 1, [constants.BROTLI_PARAM_LGWIN]: 14 },
};

/** Two lines of JSON. */
export const packed = ({ card_json, chart_json }: CardRow): Uint8Array =>
  brotliCompressSync(`${card_json}\n${chart_json}`, QUICKLY);

/** The first release's rows hold both as text. */
export function unpacked({ packed_json, ...row }: Tables['cards']): CardRow {
  if (!packed_json) return row;
  const [card_json = '', chart_json = ''] = brotliDecompressSync(packed_json).toString().split('\n');
  return { ...row, card_json, chart_json };
}
