// Patients read straight from a FHIR server, with the queries that the hook would make.
import { checkedBase, isId } from '../../../bulk/addresses.js';
import { connect, type FhirFailure } from '../../../fhir/client.js';
import { gatherChart } from '../../../fhir/gather.js';
import type { Query } from '../../../fhir/queries.js';
import type { SourcedPatient } from '../cohort-patient.js';
import type { CohortOptions } from '../options.js';
import { patientFromChart } from './patient.js';

export interface ServerSource {
  readonly url: string;
  readonly token: string | undefined;
  readonly patientIds: readonly string[];
  readonly queries: readonly Query[];
}

// Nobody is waiting with a chart open, and a whole illness may run to many pages.
const DEADLINE_MS = 60_000;
const MAX_PAGES = 200;

export async function* readServer(source: ServerSource, options: CohortOptions): AsyncGenerator<SourcedPatient> {
  const { token, queries } = source;
  const base = checkedBase(source.url, Boolean(token));
  const ids = source.patientIds.map((id) => id.replace(/^Patient\//, ''));
  if (!ids.every(isId)) throw new Error('--patient must be a FHIR id: letters, digits, - and .');

  for (const [index, patientId] of ids.entries()) {
    const failures = new Set<FhirFailure>();
    const onFailure = (failure: FhirFailure): void => void failures.add(failure);
    const server = connect({ base, token, deadlineMs: DEADLINE_MS, maxPages: MAX_PAGES, onFailure });
    const chart = await gatherChart({ patientId, queries, clock: options.clock, server }, options.site.rules);
    const patient = patientFromChart(patientId, chart, options);
    const unread = new Set(chart.gaps.map(({ label }) => label));
    if (unread.size > 0) {
      const why = failures.size > 0 ? ` (${[...failures].join(', ')})` : '';
      options.onProblem({
        place: `${base}, patient ${index + 1}`,
        message: `could not read ${[...unread].join(', ')}${why}`,
        lost: true,
      });
    }
    options.onProgress?.('Reading', (index + 1) / ids.length);
    yield patient;
  }
}
