import { INPUTS } from '../../chart/catalogue.js';
import { allowsConditions, createOnce, keyOf, type Stored } from './create.js';
import { asFiled, type Filed } from './filed.js';
import { type Filing, pendingIn, planOf } from './plan.js';

/**
 * The Observations go first, so that the RiskAssessment can cite them, and it is filed only if they all are. `onStored`
 * hears of each, even if the save then fails.
 */
export async function save(
  filing: Filing,
  onStored: (identifier: string, stored: Stored) => void,
): Promise<Filed | undefined> {
  const { session } = filing.context;
  const isConditional = await allowsConditions(session);
  const stored = new Map(filing.stored);
  const attempts = pendingIn(planOf(filing)).flatMap(({ resources, ids }) =>
    resources.map(async (resource) => {
      const { value } = keyOf(resource);
      const result =
        stored.get(value) ??
        (await createOnce(session, resource, `the entry for ${INPUTS[ids[0]].label}`, isConditional));
      stored.set(value, result);
      onStored(value, result);
    }),
  );
  await Promise.allSettled(attempts);
  await Promise.all(attempts);

  const { riskAssessment } = planOf({ ...filing, stored });
  if (typeof riskAssessment !== 'object') return undefined;
  const { reference } = await createOnce(session, riskAssessment, 'the assessment', isConditional);
  return asFiled({ ...riskAssessment }, reference);
}
