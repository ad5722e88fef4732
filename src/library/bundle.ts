// A Bundle in memory, read as `score` reads one in a file.
import type { Clock } from '../chart/episode.js';
import type { SourcedPatient } from '../cohort/sources/cohort-patient.js';
import { addBundle } from '../cohort/sources/fhir/bundle.js';
import { Collection } from '../cohort/sources/fhir/collection.js';
import { patientFromChart } from '../cohort/sources/fhir/patient.js';
import type { CohortOptions } from '../cohort/sources/options.js';
import { isJson } from '../common/json.js';
import type { Site } from '../site/site.js';

function clockOf(asOf: unknown): Clock {
  if (asOf === undefined) return Date.now();
  if (asOf === 'presentation') return asOf;
  if (asOf instanceof Date && Number.isFinite(asOf.getTime())) return { asOf: asOf.getTime() };
  throw new TypeError('asOf must be a valid Date, or "presentation".');
}

export function readBundle(
  bundle: unknown,
  asOf: unknown,
  site: Site,
): { patient: SourcedPatient; problems: string[] } {
  if (!isJson(bundle) || bundle.resourceType !== 'Bundle')
    throw new TypeError('Expected a FHIR Bundle, as an object that has been parsed from JSON.');
  const problems: string[] = [];
  const options: CohortOptions = {
    site,
    clock: clockOf(asOf),
    onProblem: ({ place, message }) => void problems.push(`${place}: ${message}`),
  };
  const collection = new Collection([], options);
  try {
    addBundle(bundle, 'The Bundle', collection);
    const listed = [...collection.charts()].filter(([{ isListed }]) => isListed);
    const [only] = listed;
    if (!only || listed.length > 1)
      throw new Error(`The Bundle must be about one patient, and is about ${listed.length}.`);
    const [{ id }, chart] = only;
    const patient =
      typeof chart === 'string' ? { id, skipped: chart, isUnreadable: true } : patientFromChart(id, chart, options);
    return { patient, problems };
  } finally {
    collection.close();
  }
}
