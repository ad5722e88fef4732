// Entries that are each possible, and unlikely together. They are queried and still used, since the user is at the bedside.
import { rangeText } from '../cards/phrases.js';
import { type InputId, isNo, isYes } from '../chart/catalogue.js';
import { knownValue } from '../chart/reading.js';
import type { Assessment } from '../verdict/assessment.js';
import type { Remarks } from './entries.js';

export function queriesOn({ inputs, situation: { readings } }: Assessment): Remarks {
  const queries: Remarks = {};
  function query(ids: readonly InputId[], text: string): void {
    const id = ids.find((one) => readings[one].basis === 'entered');
    if (id) queries[id] = text;
  }
  const [gcs, systolic, diastolic] = [readings.gcs, readings.systolic, readings.diastolic].map(knownValue);
  if (gcs && gcs.high < 15 && isNo(inputs, 'confusion')) {
    query(['confusion', 'gcs'], `A GCS of ${rangeText(gcs)} does not fit “alert and not confused”. Check both.`);
  }
  if (systolic && diastolic && diastolic.low >= systolic.high) {
    query(['diastolic'], 'The diastolic pressure is not below the systolic. Check both.');
  }
  if (isYes(inputs, 'ventilated-now') && isNo(inputs, 'on-oxygen')) {
    query(['on-oxygen'], '“On air” does not fit being ventilated. Check both.');
  }
  return queries;
}
