// Epic answers 200 and warns that it has left out the sub-types of a resource that the client was not granted.
import type { SourceKey } from '../chart/inputs/declare.js';
import { fieldsOf, type Json, listOf, textOf } from '../common/json.js';

const SUB_TYPE = /not authorized for \w+ - ([^.]{1,80})\./i;

/** The searches that each sub-type bears on. One that is not listed bears on any. */
const BEARS_ON: readonly (readonly [RegExp, readonly SourceKey[]])[] = [
  [/dental|periodontal|genomic|phenotype|dicom|study finding|sdoh|smartdata/i, []],
  [/^labs?$/i, ['covidTests', 'labs', 'bloodCount', 'creatinine', 'flaggedTests']],
  [/^vital/i, ['vitals', 'oxygen', 'consciousness']],
  [/^assessments$/i, ['oxygen', 'consciousness', 'assessments']],
  [/social history|obstetric|labor and delivery|activities of daily living/i, ['assessments']],
];

/** Whether this issue of an OperationOutcome says that results were withheld which the search could have needed. */
export function withholdsFrom({ code, details, diagnostics }: Json, source: SourceKey | undefined): boolean {
  const isSuppressed =
    code === 'suppressed' || listOf(fieldsOf(details).coding).some((coding) => fieldsOf(coding).code === '59204');
  if (!isSuppressed) return false;
  const subType = SUB_TYPE.exec(textOf(diagnostics) ?? '')?.[1] ?? '';
  const affected = BEARS_ON.find(([name]) => name.test(subType))?.[1];
  return !affected || (source ? affected.includes(source) : affected.length > 0);
}
