// A card and its inputs are stored as one compressed value, a quarter of their size as text.
import { deflateSync, inflateSync } from 'node:zlib';
import { CARD_DICTIONARY as dictionary } from './card-dictionary.js';
import type { CardRow, Tables } from './tables.js';

/** It runs on every call, and a higher level saves little. */
const QUICKLY = { dictionary, level: 1, windowBits: 14, memLevel: 6, chunkSize: 4096 };

/** Two lines of JSON. */
export const packed = ({ card_json, chart_json }: CardRow): Uint8Array =>
  deflateSync(`${card_json}\n${chart_json}`, QUICKLY);

/** The first release's rows hold both as text. */
export function unpacked({ packed_json, ...row }: Tables['cards']): CardRow {
  if (!packed_json) return row;
  const [card_json = '', chart_json = ''] = inflateSync(packed_json, { dictionary }).toString().split('\n');
  return { ...row, card_json, chart_json };
}
