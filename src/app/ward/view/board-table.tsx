import { useMemo } from 'preact/hooks';
import { actionText } from '../../../cards/action-words.js';
import { rangeText } from '../../../cards/phrases.js';
import { summaryOf } from '../../../cards/summary.js';
import { MINUTE } from '../../../common/calendar.js';
import type { Assessment } from '../../../verdict/assessment.js';
import { detailsOf } from '../../patient-details.js';
import { timeText } from '../../times.js';
import { IndicatorLabel } from '../../view/headline.js';
import { Icon } from '../../view/icon.js';
import type { Place } from '../place.js';
import { type Change, changeIn, type Row, rowName } from '../rows.js';
import { MEASURES } from './measures.js';

const CHANGES: Record<Change, string> = {
  new: 'Newly assessed',
  worse: 'Worse',
  changed: 'Changed',
  observed: 'New observations',
};

function ChangeMark({ row }: { row: Row }) {
  const change = changeIn(row);
  if (!change) return null;
  const since = row.seen && change !== 'observed' ? ` since ${timeText(row.seen.at).split(', ').at(-1) ?? ''}` : '';
  return <span class={`tag mark ${change}`}>{CHANGES[change] + since}</span>;
}

function PlaceText({ place = { kind: 'unknown' } }: { place: Place | undefined }) {
  if (place.kind === 'unknown') return <span class="muted">Bed not known</span>;
  if (place.kind === 'discharged')
    return <span class="away">Discharged{place.at !== undefined && ` ${timeText(place.at)}`}</span>;
  if (place.kind !== 'placed')
    return <span class="away">{place.kind === 'on-leave' ? 'On leave' : 'Not admitted'}</span>;
  return (
    <>
      {place.name.split(/(?<=,) /).map((part) => (
        <>
          <span>{part}</span>{' '}
        </>
      ))}
      {place.isOnLeave && <span class="away">On leave</span>}
    </>
  );
}

function VerdictCells({ row, assessment, now }: { row: Row; assessment: Assessment; now: number }) {
  const { kept } = row.record ?? {};
  return (
    <>
      <td class="verdict-cell">
        <div class="gist">
          <IndicatorLabel indicator={assessment.verdict.indicator} />
          <b class="action">{actionText(assessment)}</b>
          <ChangeMark row={row} />
        </div>
        <p class="why">{summaryOf(assessment)}</p>
        {kept && <p class="away">Partly as read on {timeText(kept.from)}.</p>}
      </td>
      {MEASURES.map(({ id, title, Cell }) => (
        <td key={id} class={`measure ${id}`} data-title={title}>
          <Cell assessment={assessment} now={now} />
        </td>
      ))}
    </>
  );
}

function NoVerdict({ row: { status, failure, assessment, record } }: { row: Row }) {
  if (status === 'died') return <b>Has died, according to the record. Not assessed.</b>;
  if (status === 'child') return <b>Under 18. Not assessed, whether or not they have COVID-19.</b>;
  return (
    <>
      <div class="gist">
        <p class="indicator">
          <Icon name="warning" /> Could not be read
        </p>
        <b>Look at the chart</b>
      </div>
      <p class="why">{failure}.</p>
      {assessment && record && (
        <p class="why">
          <b>
            On {timeText(record.at)} it was{' '}
            {assessment.verdict.indicator === 'info' ? 'not raised' : assessment.verdict.indicator}:
          </b>{' '}
          {summaryOf(assessment)}
        </p>
      )}
    </>
  );
}

function PatientRow({ row, now, open }: { row: Row; now: number; open: (patientId: string) => void }) {
  const { member, status, patient } = row;
  const { patientId } = member;
  const assessment = status === 'assessed' ? row.assessment : undefined;
  const age = assessment?.situation.age;
  const details = [
    age && `Age ${rangeText(age)}`,
    ...(patient ? detailsOf(patient) : [patientId && `ID ${patientId}`]),
  ];
  const isSelecting = (): boolean => getSelection()?.isCollapsed === false;
  return (
    <tr
      class={assessment?.verdict.indicator ?? status}
      data-patient={patientId}
      onClick={({ currentTarget, target }) => {
        const button = currentTarget.querySelector('button');
        if (patientId === undefined || (target !== button && isSelecting())) return;
        button?.focus({ preventScroll: true });
        open(patientId);
      }}
    >
      <th scope="row" class="who">
        {patientId === undefined ? <b>{rowName(row)}</b> : <button>{rowName(row)}</button>}
        <p class="small">
          {details.filter(Boolean).map((detail) => (
            <span key={detail} class={detail?.startsWith('Born') && age ? 'born' : undefined}>
              {detail}{' '}
            </span>
          ))}
        </p>
      </th>
      <td class="bed">{status !== 'died' && status !== 'child' && <PlaceText place={row.place} />}</td>
      {assessment ? (
        <VerdictCells row={row} assessment={assessment} now={now} />
      ) : (
        <td class="verdict-cell" colSpan={1 + MEASURES.length}>
          <NoVerdict row={row} />
        </td>
      )}
      <td class="paper-only" />
    </tr>
  );
}

/** The table is drawn again as each patient arrives, and the other rows need not be. */
function SteadyRow(props: Parameters<typeof PatientRow>[0]) {
  return useMemo(() => <PatientRow {...props} />, [props.row, Math.floor(props.now / MINUTE), props.open]);
}

interface Props {
  rows: readonly Row[];
  now: number;
  open: (patientId: string) => void;
  /** Printed at the top of every page. */
  pageHeading: string;
}

export function BoardTable({ rows, now, open, pageHeading }: Props) {
  return (
    <table>
      <caption class="unseen">Patients with COVID-19, sickest first</caption>
      <thead>
        <tr class="paper-only">
          <td colSpan={4 + MEASURES.length}>{pageHeading}</td>
        </tr>
        <tr class="titles">
          {['Patient', 'Bed', 'Verdict and action', ...MEASURES.map(({ title }) => title)].map((title) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
          <th scope="col" class="paper-only notes">
            Notes
          </th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <SteadyRow key={row.member.key} row={row} now={now} open={open} />
        ))}
      </tbody>
    </table>
  );
}
