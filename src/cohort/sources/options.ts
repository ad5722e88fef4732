import type { Clock } from '../../chart/episode.js';
import type { Fact } from '../../chart/facts.js';
import type { Json } from '../../common/json.js';
import type { Site } from '../../site/site.js';

/** Something wrong with the input. It says where and why, and never quotes patient data. */
export interface InputProblem {
  /** Such as "cohort.csv, row 12". */
  readonly place: string;
  readonly message: string;
  /** True when a line, row or file was left out. An unusable value is not lost: it shows as an unknown input. */
  readonly lost: boolean;
}

export interface CohortOptions {
  readonly site: Site;
  /** For FHIR. A CSV row has no dates. */
  readonly clock: Clock;
  /** Paths of columns files. A later one overrides an earlier one, input by input. */
  readonly columns?: readonly string[] | undefined;
  /** CSV columns, or outcomes of the columns file, to return in `columns`. A CSV file without one is refused. */
  readonly extraColumns?: readonly string[] | undefined;
  /** More for `columns`, to select or group by. One that a file lacks is left out, and an input's is still read. */
  readonly labelColumns?: readonly string[] | undefined;
  /** The decimal mark of CSV files. Without it, a number that depends on it is reported and not used. */
  readonly decimal?: '.' | ',' | undefined;
  /** Derives `outcomes` from FHIR read at presentation, over this many days. */
  readonly followUpDays?: number | undefined;
  readonly onProblem: (problem: InputProblem) => void;
  /** Told often, with a share from 0 to 1. */
  readonly onProgress?: ((stage: 'Reading' | 'Scoring', share: number) => void) | undefined;
  /** Sees each FHIR resource that is read, with what it was found to say. */
  readonly onResource?: ((resource: Json, facts: readonly Fact[]) => void) | undefined;
}
