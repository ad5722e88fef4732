// What is unknown when part of an export is lost. Silence must not pass for "no history".
import type { Gap, Topic } from '../../../chart/chart.js';
import { SOURCES } from '../../../fhir/sources.js';
import { INPUT_IDS } from '../../../chart/catalogue.js';

const ALL: readonly Topic[] = [...INPUT_IDS, 'covid-19', 'encounter', 'pending-tests'];

export const CUT_SHORT: Gap = { key: 'record', label: 'the record', reason: 'cut-short', topics: ALL };
export const PART_FAILED: Gap = { key: 'record', label: 'part of the record', reason: 'failed', topics: ALL };

/** The types of resource whose absence is read as "no". */
export const GAP_OF_TYPE: ReadonlyMap<unknown, Gap> = new Map(
  SOURCES.filter(({ resourceType }) => resourceType === 'Condition' || resourceType === 'Procedure').map(
    ({ resourceType, key, label, topics }) => [
      resourceType,
      { key, label, reason: 'failed', topics: Object.keys(topics) as Topic[] },
    ],
  ),
);
