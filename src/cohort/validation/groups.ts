// The ways in which a cohort is divided, to see whether the figures hold in each part.
import { type Inputs, rangeOf } from '../../chart/catalogue.js';
import type { PatientFact } from '../../chart/facts.js';
import type { Calendar } from '../../common/calendar.js';
import type { Entrant } from './study.js';

export const SUBGROUPS = [
  { id: 'female', label: 'Female', input: 'sex', from: 0, to: 1 },
  { id: 'male', label: 'Male', input: 'sex', from: 1, to: 2 },
  { id: 'age-18-59', label: 'Age 18 to 59', input: 'age', from: 18, to: 60 },
  { id: 'age-60-74', label: 'Age 60 to 74', input: 'age', from: 60, to: 75 },
  { id: 'age-75-plus', label: 'Age 75 and over', input: 'age', from: 75, to: Infinity },
] as const;

/** A patient whose sex is unknown, or whose age could fall in either of two groups, is in neither. */
export function isInSubgroup(inputs: Inputs, { input, from, to }: (typeof SUBGROUPS)[number]): boolean {
  const { low, high } = rangeOf(inputs, input);
  return low >= from && high < to;
}

export interface Division {
  readonly by: string;
  /** True when the values are ours, and sort in their natural order. Others are a record's own words. */
  readonly isOrdered: boolean;
  readonly valueOf: (entrant: Entrant) => string | undefined;
}

/** These columns are used wherever a table has them. */
export const USUAL_COLUMNS = ['month', 'race', 'ethnicity'];

/** Whether the figures are divided by this without being asked. */
export const isUsualDivision = (name: string): boolean => ['sex', 'age', ...USUAL_COLUMNS].includes(name.toLowerCase());

/** A table that counts hours from admission is given a nominal date, long before COVID-19. */
const FIRST_REAL_DATE = Date.UTC(2019, 0, 1);

const isPatient = (fact: { readonly kind: string }): fact is PatientFact => fact.kind === 'patient';

export function divisionsOf(columns: readonly string[], calendar: Calendar): Division[] {
  const ofInput = (by: 'sex' | 'age'): Division => ({
    by,
    isOrdered: true,
    valueOf: ({ inputs }) => SUBGROUPS.find((group) => group.input === by && isInSubgroup(inputs, group))?.label,
  });
  return [
    {
      by: 'month',
      isOrdered: true,
      valueOf: ({ situation: { presentation }, columns: cells }) =>
        presentation && presentation.start >= FIRST_REAL_DATE
          ? calendar.isoDate(presentation.start).slice(0, 7)
          : cells.month,
    },
    ofInput('sex'),
    ofInput('age'),
    ...(['race', 'ethnicity'] as const).map((by) => ({
      by,
      isOrdered: false,
      valueOf: ({ columns: cells, chart }: Entrant) => cells[by] ?? chart?.facts.find(isPatient)?.[by],
    })),
    ...columns.map((by) => ({ by, isOrdered: false, valueOf: ({ columns: cells }: Entrant) => cells[by] })),
  ];
}

export interface Group<Member> {
  readonly label: string;
  readonly members: Member[];
  /** False for those with no value, and for rare values that were put together. */
  readonly isNamed: boolean;
}

const MOST_GROUPS = 24;
const LEAST_AMONG_MANY = 10;
const LONGEST_LABEL = 60;

const inOrder = new Intl.Collator('en', { numeric: true }).compare;

/** Empty if nobody has a value. Among many values the rare ones go together, so that a column of ids names nobody. */
export function groupsOf<Member>(
  members: readonly Member[],
  valueOf: (member: Member) => string | undefined,
  { isOrdered }: Division,
): Group<Member>[] {
  const byValue = new Map<string, Group<Member>>();
  const unrecorded: Member[] = [];
  for (const member of members) {
    const value = valueOf(member)?.trim().replace(/\s+/g, ' ') ?? '';
    const label = value.length > LONGEST_LABEL ? `${value.slice(0, LONGEST_LABEL)}…` : value;
    const group = byValue.get(value.toLowerCase()) ?? { label, members: [], isNamed: true };
    if (value !== '') byValue.set(value.toLowerCase(), group);
    (value === '' ? unrecorded : group.members).push(member);
  }
  if (byValue.size === 0) return [];
  const bySize = [...byValue.values()].sort((a, b) => b.members.length - a.members.length);
  const shown =
    isOrdered || bySize.length <= MOST_GROUPS
      ? bySize
      : bySize.slice(0, MOST_GROUPS).filter((group) => group.members.length >= LEAST_AMONG_MANY);
  const rare = bySize.slice(shown.length);
  return [
    ...shown.toSorted((a, b) => inOrder(a.label, b.label)),
    { label: `${rare.length} other values`, members: rare.flatMap((group) => group.members), isNamed: false },
    { label: 'Not known', members: unrecorded, isNamed: false },
  ].filter((group) => group.members.length > 0);
}
