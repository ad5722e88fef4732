import type { Coding } from '../../verdict/service-definition.js';
import { type TextRow, textTable } from '../../cohort/output/text-table.js';
import { counted } from '../../common/text.js';
import type { AuditSummary } from '../../store/audit/summary.js';

const table = (rows: TextRow[]): string => textTable(rows, 2).join('\n');

const share = (part: number, whole: number): string =>
  whole === 0 ? String(part) : `${part} (${Math.round((100 * part) / whole)}%)`;

export function summaryText(summary: AuditSummary, offeredReasons: readonly Coding[]): string {
  const { first, last, cards, patients, byIndicator, overrideReasons } = summary;
  if (cards === 0) return 'No cards match.';
  const counts = byIndicator.map((row) => [
    ...[row.service, row.indicator, row.patients, row.cards, row.silent, row.quiet, row.shown],
    ...[share(row.accepted, row.shown), share(row.overridden, row.shown)],
  ]);
  const reasons = overrideReasons.map(({ service, code, display, cards, comments }) => {
    const offered = offeredReasons.find((reason) => reason.code === code);
    return [service, (offered?.display ?? display ?? code ?? 'None given').slice(0, 60), cards, comments];
  });
  return [
    `${counted(cards, 'card')} for ${counted(patients, 'patient')}, from ${first ?? ''} to ${last ?? ''}.`,
    table([
      ['Service', 'Indicator', 'Patients', 'Cards', 'Silent', 'Quiet', 'Shown', 'Accepted', 'Overridden'],
      ...counts,
    ]),
    'Silent: withheld by silent mode. Quiet: withheld after a dismissal. Percentages are of the cards shown.',
    ...(reasons.length > 0 ? [table([['Service', 'Override reason', 'Cards', 'Comments'], ...reasons])] : []),
  ].join('\n\n');
}
