// What the patient had before this illness.
import { beginsByOrUndated, DAY, isUndated, lastsUntilOrUndated } from '../../common/calendar.js';
import { exceeds, NO } from '../../common/range.js';
import type { Concept } from '../concepts.js';
import type { Excerpt } from '../excerpt.js';
import { type Evidence, isOxygenHint } from '../facts.js';
import { inDoubt, NOT_KNOWN, type Reading, recordedYes } from '../reading.js';
import { LABORATORY_HOURS, latest, type Timeline } from '../timeline.js';
import { type InputDefinition, number, yesNo } from './declare.js';
import type { Sources } from '../sources.js';
import { readLatest } from './latest.js';
import { fromDrugs, IMMUNOSUPPRESSANTS, immunosuppressiveDrugs } from './medication.js';

const coded = (...concepts: Concept[]): Sources => ({ conditions: concepts, procedures: concepts });

const everHad = (record: Excerpt): Reading => record.yesIfAny(record.history());

const history = (label: string, question: string, from: Sources, read: InputDefinition['read'] = everHad) =>
  yesNo({ label, kind: 'history', question, from, read });

export const HEART_DISEASE = ['myocardial-infarction', 'angina', 'heart-failure', 'atrial-fibrillation'] as const;
export const KIDNEY_FAILURE = ['dialysis', 'ckd-stage-5'] as const;

/** The eleven groups of the 4C score. */
export const COMORBIDITY_GROUPS = {
  cardiac: [...HEART_DISEASE, 'chronic-cardiac-disease'],
  respiratory: ['chronic-respiratory-disease'],
  kidney: ['ckd-stage-4', ...KIDNEY_FAILURE],
  liver: ['liver-disease'],
  dementia: ['dementia'],
  neurological: ['neurological-disease'],
  connective: ['connective-tissue-disease'],
  diabetes: ['diabetes'],
  hiv: ['hiv'],
  malignancy: ['malignancy'],
  obesity: ['obesity'],
} as const satisfies Record<string, readonly Concept[]>;

export type ComorbidityGroup = keyof typeof COMORBIDITY_GROUPS;

const GROUP_OF = new Map(
  Object.entries(COMORBIDITY_GROUPS).flatMap(([group, concepts]) =>
    concepts.map((concept): [unknown, ComorbidityGroup] => [concept, group as ComorbidityGroup]),
  ),
);

export const conceptOf = (evidence: Evidence): unknown => ('concept' in evidence ? evidence.concept : undefined);

export const groupsIn = (evidence: readonly Evidence[]): Set<ComorbidityGroup> =>
  new Set(evidence.flatMap((entry) => GROUP_OF.get(conceptOf(entry)) ?? []));

function readComorbidities(record: Excerpt): Reading {
  const evidence = record.history();
  if (evidence.length === 0) return record.yesIfAny(evidence);
  const { size } = groupsIn(evidence);
  return {
    ...NOT_KNOWN,
    basis: 'recorded',
    value: { low: size, high: record.isUnread ? record.plausible.high : size },
    evidence,
  };
}

export const SEVERE_CREATININE_MG_DL = 3;

/** Judges the history and the earlier creatinines. implications.ts judges the current one, which a user may correct. */
function readKidneyDisease(record: Excerpt, time: Timeline): Reading {
  const creatinines = record.measurements('creatinine');
  const horizon = time.window(LABORATORY_HOURS).end;
  // With no usable unit, only a number of 3 or less is safe: 250 may be in µmol/L, but we cannot be sure.
  const raised = creatinines.filter(
    (result) =>
      beginsByOrUndated(result, horizon) &&
      exceeds(Number.isNaN(result.high) ? result.written.value : result.high, SEVERE_CREATININE_MG_DL),
  );
  const beforeIllness = time.episode.diagnosis.start - 14 * DAY;
  const chronic = raised.filter(
    ({ low, end, problem }) => !problem && end < beforeIllness && exceeds(low, SEVERE_CREATININE_MG_DL),
  );
  const evidence = [...record.history(KIDNEY_FAILURE), ...chronic];
  if (evidence.length > 0) return recordedYes(evidence);
  const stage4 = record.history(['ckd-stage-4']);
  if (stage4.length > 0) return inDoubt('stage 4 may or may not mean a creatinine over 3 mg/dL', stage4);
  const current = raised.length > 0 ? time.choose(creatinines, LABORATORY_HOURS) : [];
  const earlier = raised.filter((creatinine) => !current.includes(creatinine));
  return earlier.length > 0 ? inDoubt('a creatinine over 3 mg/dL may be acute', earlier) : record.yesIfAny([]);
}

/** Dialysis is chronic if it is going on, and either began before this illness or is for stage 5 disease. */
function readChronicDialysis(record: Excerpt, time: Timeline): Reading {
  // Some billing codes are only for end-stage disease, so they show chronic dialysis even with no earlier entry.
  if (record.history().length + record.procedures(['ckd-stage-5']).length === 0) return record.yesIfAny([]);
  const conditions = record.diagnoses(['dialysis']).filter(({ active }) => active);
  const recent = record.procedures(['dialysis']).filter(({ last }) => last.end >= time.dayOfDiagnosis - 28 * DAY);
  return record.yesIfAny([...conditions, ...recent]);
}

/** Any record of smoking outranks a later "never smoked". With no record at all, the answer is unknown. */
function readSmoking(record: Excerpt, time: Timeline): Reading {
  const said = (concept: Concept) => [
    ...record.diagnoses([concept]),
    ...time.within(record.codedFacts(concept), Infinity).filter(({ present }) => present),
  ];
  const smoked = said('smoker');
  if (smoked.length > 0) return recordedYes(smoked);
  const never = said('never-smoker');
  return never.length > 0 && !record.isUnread
    ? { ...NOT_KNOWN, basis: 'recorded', value: NO, evidence: never }
    : NOT_KNOWN;
}

/** Oxygen that was first called long-term in this illness may be the result of it. */
function readLongTermOxygen(record: Excerpt): Reading {
  const entries = record.history().filter(({ active }) => active);
  const isSure = entries.length === 0 || entries.some(({ age }) => age === 'old');
  return isSure ? record.yesIfAny(entries) : inDoubt('recorded during this illness, with no onset date', entries);
}

// Immunosuppression, pregnancy and cancer only ever add a caution, so they count whether they are old or new.

const activeDiagnoses = (record: Excerpt): Evidence[] => record.diagnoses().filter(({ active }) => active);

/** Ours: a diagnosis of immunosuppression counts for this long after it has ended. */
const WEARS_OFF = 42 * DAY;

function readImmunosuppression(record: Excerpt, time: Timeline): Reading {
  const treated = record.procedures().filter(({ last }) => lastsUntilOrUndated(last, time.episode.at - 365 * DAY));
  // A visit for chemotherapy is marked resolved as the patient leaves.
  const diagnosed = record
    .diagnoses()
    .filter(({ active, end, fact }) => active || (fact.abated?.end ?? end) >= time.episode.at - WEARS_OFF);
  return record.yesIfAny([...diagnosed, ...treated, ...immunosuppressiveDrugs(record, time)]);
}

/** An entry that was left on the problem list cannot be the current pregnancy after this long. */
export const PREGNANCY_WEEKS = 44;

/** Pre-eclampsia can begin until this long after delivery. */
export const POSTPARTUM_WEEKS = 6;
const WEEK = 7 * DAY;

const PREGNANCY = {
  from: { conditions: ['pregnancy', 'postpartum'], procedures: ['postpartum'], assessments: ['pregnancy-status'] },
  alsoSees: ['pregnancy', 'not-pregnant'],
} as const;

interface Pregnancy {
  readonly entry: Evidence;
  readonly isOver: boolean;
  /** The first time at which it is known to have been over. Infinity if there is none. */
  readonly overBy: number;
}

/** A later delivery ends any entry. A later "not pregnant" ends only a status or a visit's reason. */
function pregnancies(record: Excerpt, time: Timeline): Pregnancy[] {
  const denials = time.within(record.codedFacts('not-pregnant'), Infinity).filter(({ present }) => present);
  // An entry with no onset may be an earlier delivery that was written down in this pregnancy.
  const deliveries = [
    ...record.conditions('postpartum').filter(({ fact }) => fact.onset && fact.certainty === 'confirmed'),
    ...record.procedures(),
  ];
  const follow = (entry: Evidence, isDeniable: boolean, resolved?: number): Pregnancy => {
    const overBy = [...deliveries, ...(isDeniable ? denials : [])].reduce(
      (first, { start, end }) => (start > entry.end ? Math.min(first, end) : first),
      resolved ?? Infinity,
    );
    return { entry, overBy, isOver: resolved !== undefined || overBy < Infinity };
  };
  const statuses = record.codedFacts('pregnancy').filter((entry) => beginsByOrUndated(entry, time.horizon));
  return [
    ...record
      .diagnoses(['pregnancy'])
      .map((entry) =>
        follow(entry, entry.fact.isReason === true, entry.active ? undefined : (entry.fact.abated?.end ?? Infinity)),
      ),
    ...statuses.map((entry) => follow(entry, true)),
  ];
}

const currentPregnancy = (record: Excerpt, time: Timeline): Evidence[] =>
  time
    .once(pregnancies, record)
    .flatMap(({ entry, isOver }) =>
      !isOver && lastsUntilOrUndated(entry, time.episode.at - PREGNANCY_WEEKS * WEEK) ? entry : [],
    );

/** A pregnancy whose end has no date is taken to have lasted as long as it could. */
function readPostpartum(record: Excerpt, time: Timeline): Reading {
  if (currentPregnancy(record, time).length > 0) return record.yesIfAny([]);
  const since = time.episode.at - POSTPARTUM_WEEKS * WEEK;
  const ended = time.once(pregnancies, record).filter(({ entry, isOver, overBy }) => {
    const latestEnd = isUndated(entry) ? overBy : Math.min(overBy, entry.end + PREGNANCY_WEEKS * WEEK);
    return isOver && latestEnd >= since && latestEnd < Infinity;
  });
  const delivered = [...record.diagnoses(['postpartum']), ...record.procedures()].filter((entry) =>
    isUndated(entry) ? entry.active : entry.end >= since,
  );
  return record.yesIfAny([...delivered, ...ended.map(({ entry }) => entry)]);
}

/**
 * The evidence that a goal of care is in force, from a problem, a Procedure, an order, a Consent, a Flag or an answer.
 */
function standing(record: Excerpt, time: Timeline, concept: Concept): Evidence[] {
  // Care that ended before this illness is over. An order or a problem stands until it is withdrawn.
  const given = record
    .procedures([concept])
    .filter(({ last }) => lastsUntilOrUndated(last, time.dayOfDiagnosis - 28 * DAY));
  const stated = record.codedFacts(concept).filter((entry) => entry.present && beginsByOrUndated(entry, time.horizon));
  return [...record.conditions(concept).filter(({ active }) => active), ...given, ...stated];
}

function unlessReversed(record: Excerpt, time: Timeline, limits: readonly Evidence[]): Reading {
  const [reversal] = latest(standing(record, time, 'for-resuscitation'));
  return record.yesIfAny(reversal ? limits.filter(({ start }) => start > reversal.end) : limits);
}

/**
 * Comfort care quietens a card, so it needs firm evidence. An unconfirmed Condition does not count, and nor does a
 * finished Procedure, which may be a single act of nursing.
 */
function readComfortCare(record: Excerpt, time: Timeline): Reading {
  return unlessReversed(record, time, [
    ...record.conditions('comfort-care').filter(({ active, fact }) => active && fact.certainty === 'confirmed'),
    ...record.procedures(['comfort-care']).filter(({ active }) => active),
    ...record.codedFacts('comfort-care').filter((entry) => entry.present && beginsByOrUndated(entry, time.horizon)),
  ]);
}

const LIMITS = ['treatment-limit', 'not-for-resuscitation'] as const;

function goalOfCare(...goals: readonly Concept[]): Sources {
  const concepts = [...goals, 'for-resuscitation'] as const;
  return { ...coded(...concepts), orders: concepts, assessments: ['resuscitation-status'] };
}

export const HISTORY = {
  barthel: number({
    label: 'Barthel index',
    kind: 'history',
    plausible: [0, 100],
    unit: '',
    from: { assessments: ['barthel', 'barthel-panel'] },
    read: (record, time) => readLatest(record.measurements('barthel'), Infinity, record, time),
  }),
  dependency: history('dependency', 'Dependent on others for daily living (Barthel index under 60)?', {
    conditions: ['dependency'],
    // A low Barthel index also shows dependency, so the answer is "no" only if the index was searched for too.
    assessments: ['barthel', 'barthel-panel'],
  }),
  'cardiovascular-disease': history(
    'cardiovascular disease',
    'History of stroke or TIA, peripheral arterial disease, infarction, angina, heart failure or atrial fibrillation?',
    { conditions: [...HEART_DISEASE, 'cerebrovascular-disease', 'peripheral-arterial-disease'] },
  ),
  'severe-kidney-disease': history(
    'severe kidney disease',
    'Before this illness: dialysis, stage 5 kidney disease or creatinine over 3 mg/dL (265 µmol/L)?',
    { conditions: COMORBIDITY_GROUPS.kidney, procedures: ['dialysis'], creatinine: ['creatinine'] },
    readKidneyDisease,
  ),
  comorbidities: number({
    label: 'comorbidities',
    kind: 'history',
    plausible: [0, 11],
    unit: '',
    from: { conditions: Object.values(COMORBIDITY_GROUPS).flat() },
    read: readComorbidities,
  }),
  'ever-smoked': yesNo({
    label: 'ever smoked',
    kind: 'history',
    question: 'Ever smoked?',
    from: { conditions: ['smoker', 'never-smoker'], assessments: ['smoking-status'] },
    alsoSees: ['smoker', 'never-smoker'],
    read: readSmoking,
  }),
  'long-term-oxygen': history(
    'long-term oxygen',
    'On long-term oxygen?',
    coded('long-term-oxygen'),
    readLongTermOxygen,
  ),
  'hypercapnic-failure': history(
    'hypercapnic failure',
    'Confirmed hypercapnic respiratory failure?',
    { conditions: ['hypercapnic-failure'] },
    (record) => record.yesIfAny(record.conditions('hypercapnic-failure')),
  ),
  'chronic-dialysis': history(
    'chronic dialysis',
    'On chronic dialysis?',
    coded(...KIDNEY_FAILURE),
    readChronicDialysis,
  ),
  immunosuppression: history(
    'immunosuppression',
    'Immunosuppressed?',
    { ...coded('immunosuppression', 'neutropenia', 'chemotherapy-visit'), ...fromDrugs(...IMMUNOSUPPRESSANTS) },
    readImmunosuppression,
  ),
  transplant: history('transplant', 'Has an organ or stem cell transplant?', coded('transplant'), (record) =>
    record.yesIfAny([...record.diagnoses(), ...record.procedures()]),
  ),
  'active-cancer': history('active cancer', 'Has active cancer?', { conditions: ['malignancy'] }, (record) =>
    record.yesIfAny(activeDiagnoses(record)),
  ),
  pregnancy: yesNo({
    label: 'pregnancy',
    kind: 'history',
    question: 'Pregnant?',
    ...PREGNANCY,
    read: (record, time) => record.yesIfAny(currentPregnancy(record, time)),
  }),
  postpartum: yesNo({
    label: 'recent pregnancy',
    kind: 'history',
    question: `Has a pregnancy ended in the last ${POSTPARTUM_WEEKS} weeks?`,
    ...PREGNANCY,
    read: readPostpartum,
  }),
  'palliative-care': history(
    'palliative care',
    'Receiving palliative care?',
    { ...coded('palliative-care'), orders: ['palliative-care'] },
    (record, time) => record.yesIfAny(standing(record, time, 'palliative-care')),
  ),
  'treatment-limit': history(
    'limit of treatment',
    'Has an agreed limit of treatment, such as not for resuscitation?',
    goalOfCare(...LIMITS),
    (record, time) =>
      unlessReversed(
        record,
        time,
        LIMITS.flatMap((limit) => standing(record, time, limit)),
      ),
  ),
  'comfort-care': history(
    'comfort care',
    'Receiving care only for comfort or the end of life?',
    goalOfCare('comfort-care'),
    readComfortCare,
  ),
  dementia: history('dementia', 'Has dementia?', { conditions: ['dementia'] }),
  'steroid-indication': yesNo({
    label: 'another reason for a corticosteroid',
    kind: 'history',
    question: 'Has a reason other than COVID-19 for a systemic corticosteroid?',
    // prettier-ignore
    from: { conditions: ['steroid-indication', 'chronic-respiratory-disease', 'connective-tissue-disease', 'malignancy', 'transplant', 'septic-shock'] },
    alsoSees: ['oxygen-therapy'],
    read(record, { episode: { began, at } }) {
      // Oxygen that only the drug chart shows is a reason too, though the flowsheet has said "air" since.
      const given = record
        .codedFacts('oxygen-therapy')
        .filter((fact) => isOxygenHint(fact) && fact.hint === 'given' && fact.end >= began && fact.start <= at);
      return record.yesIfAny([...activeDiagnoses(record), ...given]);
    },
  }),
};
