import { useLayoutEffect, useRef } from 'preact/hooks';
import { ageText } from '../../../cards/phrases.js';
import { instant } from '../../../common/calendar.js';
import { counted, listText } from '../../../common/text.js';
import { fullTimeText, timeText } from '../../times.js';
import { Icon } from '../../view/icon.js';
import { Notice } from '../../view/notice.js';
import { SmallPrint } from '../../view/small-print.js';
import type { Board } from '../board.js';
import { changeIn, type Row, rowName, sickestFirst } from '../rows.js';
import { BoardTable } from './board-table.js';
import { useBoard } from './use-board.js';

interface Props {
  board: Board;
  refreshMinutes: number;
  /** Behind a patient's view it goes on refreshing. */
  isHidden: boolean;
  open: (patientId: string) => void;
  changeList: (() => void) | undefined;
}

const namesOf = (rows: readonly Row[]): string => rows.map(rowName).join('; ');

function Counts({ rows }: { rows: readonly Row[] }) {
  const having = (status: Row['status']): Row[] => rows.filter((row) => row.status === status);
  const raised = (indicator: string): number =>
    having('assessed').filter(({ assessment }) => assessment?.verdict.indicator === indicator).length;
  const counts = [
    [raised('critical'), 'critical', 'critical'],
    [raised('warning'), 'warning', 'warning'],
    [having('unread').length, 'not read', 'unread'],
  ] as const;
  return (
    <p class="counts">
      <b>{having('assessed').length} with COVID-19</b>
      {counts.map(
        ([count, words, tone]) =>
          count > 0 && (
            <span key={tone} class={`tag ${tone}`}>
              {count} {words}
            </span>
          ),
      )}
      <span class="muted">{having('no-covid').length} without</span>
    </p>
  );
}

function StaleNotice({ board: { problem, refreshedAt }, now }: { board: Board; now: number }) {
  return (
    <Notice tone="critical">
      {refreshedAt !== undefined && <b>Out of date: last refreshed {ageText(instant(refreshedAt), now)}. </b>}
      {problem && `${problem.title}. ${problem.advice} `}
      {problem?.retry && <a href={problem.retry.url}>{problem.retry.label}</a>}
    </Notice>
  );
}

function Departures({ board }: { board: Board }) {
  const words = { 'left-list': 'No longer on this list', 'no-covid': 'No longer recorded as having COVID-19' };
  return Object.entries(words).map(([reason, text]) => {
    const names = [...board.departures.values()].filter(({ why }) => why === reason).map(({ name }) => name);
    return (
      names.length > 0 && (
        <Notice key={reason} tone="info">
          <b>{text}:</b> {names.join('; ')}.
        </Notice>
      )
    );
  });
}

/** Coming back from a patient restores the scroll and the focus, and a row that moves keeps its focus. */
function useKeptPlace(isHidden: boolean) {
  const kept = useRef<{ focused?: Element | null; scroll: number; wasHidden: boolean }>({
    scroll: 0,
    wasHidden: false,
  });
  // While rendering, the page is still as the user last saw it.
  if (!kept.current.wasHidden) kept.current = { focused: document.activeElement, scroll: scrollY, wasHidden: false };
  useLayoutEffect(() => {
    const { focused, scroll, wasHidden } = kept.current;
    kept.current.wasHidden = isHidden;
    if (isHidden) return;
    if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
    if (wasHidden) scrollTo(0, scroll);
  });
}

export function BoardPage({ board, refreshMinutes, isHidden, open, changeList }: Props) {
  const { now, isStale } = useBoard(board, refreshMinutes);
  useKeptPlace(isHidden);
  const { name, refreshedAt, isRefreshing, shortfalls } = board;
  useLayoutEffect(() => {
    if (!isHidden) document.title = `${isStale ? 'Out of date: ' : ''}${name} · Ward board`;
  });

  const all = sickestFirst(board.rows.values());
  const [waiting, without] = (['waiting', 'no-covid'] as const).map((status) =>
    all.filter((row) => row.status === status),
  ) as [Row[], Row[]];
  const rows = all.filter(({ status }) => status !== 'waiting' && status !== 'no-covid');
  const worse = rows.filter((row) => changeIn(row) === 'worse');
  const hasMarks = board.departures.size > 0 || rows.some(changeIn);
  const isEmpty = refreshedAt !== undefined && !isStale && rows.length + waiting.length + shortfalls.length === 0;
  const refreshed = refreshedAt === undefined ? 'Not yet read in full' : `Refreshed ${fullTimeText(refreshedAt)}`;
  const warnings = [isStale && 'OUT OF DATE', shortfalls.length + waiting.length > 0 && 'INCOMPLETE'];

  return (
    <div class={isStale ? 'board stale' : 'board'} hidden={isHidden}>
      <header class="board-heading">
        <div>
          <h1>{name}</h1>
          {all.length > 0 && <Counts rows={all} />}
        </div>
        <div class="buttons">
          <p class="small refreshed">
            {refreshedAt !== undefined && `Refreshed ${timeText(refreshedAt)}`}
            {isRefreshing && <span class="refreshing"> Reading…</span>}
          </p>
          <button class="button" aria-disabled={!hasMarks} onClick={() => board.markSeen()}>
            <Icon name="done" /> Clear marks
          </button>
          <button class="button" aria-disabled={isRefreshing || board.isExpired} onClick={() => void board.refresh()}>
            <Icon name="refresh" /> Refresh
          </button>
          <button class="button" onClick={() => print()}>
            <Icon name="print" /> Print
          </button>
          {changeList && (
            <button class="button" onClick={changeList}>
              Change list
            </button>
          )}
        </div>
        {isStale && <StaleNotice board={board} now={now} />}
      </header>
      <main class="stack" aria-busy={isRefreshing && refreshedAt === undefined}>
        {shortfalls.length > 0 && (
          <Notice tone="warning">
            <b>This list was cut short, so patients may be missing:</b> {listText(shortfalls)}.
          </Notice>
        )}
        <p class="unseen" role="status">
          {worse.length > 0 && `Worse: ${namesOf(worse)}`}
        </p>
        <Departures board={board} />
        {rows.length > 0 && (
          <BoardTable
            rows={rows}
            now={now}
            open={open}
            pageHeading={[name, refreshed, ...warnings, 'Confidential'].filter(Boolean).join(' · ')}
          />
        )}
        {waiting.length > 0 && (
          <p class="waiting-rows">
            <b>Still reading {counted(waiting.length, 'chart')}:</b> <span class="muted">{namesOf(waiting)}</span>
          </p>
        )}
        {isEmpty && (
          <p class="panel">
            {all.length === 0 ? 'Nobody is on this list.' : 'Nobody on this list has current, confirmed COVID-19.'}
          </p>
        )}
        {without.length > 0 && (
          <details class="without">
            <summary>{counted(without.length, 'patient')} without current, confirmed COVID-19</summary>
            <p>{namesOf(without)}</p>
          </details>
        )}
        <p class="small">
          This board is no monitor, and pages nobody. It shows what has been charted, and reads it again every{' '}
          {counted(refreshMinutes, 'minute').replace(/^1 /, '')}. Plots cover 24 hours.{' '}
          {board.context.site.main.definition.wording.outlook}
          {rows.some(({ assessment }) => assessment?.lead.isLate) &&
            ' *The scores are not validated at this stage of the illness.'}
        </p>
      </main>
      <SmallPrint />
    </div>
  );
}
