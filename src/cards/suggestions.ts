import type { RiskAssessment, ServiceRequest } from 'fhir/r4.js';
import { isYes } from '../chart/catalogue.js';
import type { Assessment } from './assessment.js';
import type { Coding, Suggestion } from './cds-hooks.js';
import type { Narrative } from './narrative.js';
import { contextOf, riskAssessmentOf, type Subject } from './risk-assessment.js';
import type { Order } from './service-definition.js';

export const SUGGESTION_KINDS = ['test', 'review', 'monitoring', 'risk-assessment'] as const;
export type SuggestionKind = (typeof SUGGESTION_KINDS)[number];

export interface SuggestionOptions {
  /** The kinds that this EHR can act on. All by default. */
  readonly suggestions?: readonly SuggestionKind[] | undefined;
  /** Order id to this EHR's own code for it. */
  readonly orderCodes?: Readonly<Record<string, Coding>> | undefined;
  /** Leaves out an order that has no entry in `orderCodes`: Epic cannot act on LOINC or SNOMED CT. */
  readonly ownCodesOnly?: boolean | undefined;
}

/** Epic shows the action's description and not the label, so each stands alone. */
function suggestion(label: string, description: string, resource: ServiceRequest | RiskAssessment): Suggestion {
  return { uuid: crypto.randomUUID(), label, actions: [{ type: 'create', description, resource }] };
}

export function suggestionsOf(
  assessment: Assessment,
  subject: Subject,
  options: SuggestionOptions,
  narrative: Narrative,
): Suggestion[] {
  const { indicator, tests, inputs, verdicts, panel } = assessment;
  const { suggestions: kinds = SUGGESTION_KINDS, orderCodes, ownCodesOnly } = options;
  const isRaised = indicator !== 'info';
  const needsEscalation = isRaised && !isYes(inputs, 'invasive-ventilation');

  const isWanted = (id: string, order: Order): boolean => {
    if (order.enabled === false || (ownCodesOnly && !orderCodes?.[id])) return false;
    if (id === 'review' || id === 'monitoring') return needsEscalation && kinds.includes(id);
    return kinds.includes('test') && (order.inputs?.some((input) => tests.includes(input)) ?? false);
  };
  const suggestions: Suggestion[] = [];
  for (const [id, order] of isRaised || tests.length > 0 ? Object.entries(panel.definition.orders) : []) {
    if (!isWanted(id, order)) continue;
    const request: ServiceRequest = {
      resourceType: 'ServiceRequest',
      status: 'draft',
      intent: 'proposal',
      priority: indicator === 'critical' ? 'urgent' : 'routine',
      code: { coding: [orderCodes?.[id] ?? order.code], text: order.label },
      ...contextOf(subject),
    };
    const label = `${order.inputs ? 'Order' : 'Request'} ${order.label}`;
    const drafted = suggestion(
      label,
      order.inputs ? `${label}: its result could change the COVID-19 risk band` : label,
      request,
    );
    suggestions.push(id === 'review' && indicator === 'critical' ? { ...drafted, isRecommended: true } : drafted);
  }
  if (
    isRaised &&
    kinds.includes('risk-assessment') &&
    verdicts.some(({ score, stance }) => !score.advisory && stance !== 'lacking')
  ) {
    suggestions.push(
      suggestion(
        'File this assessment',
        'File this COVID-19 risk assessment in the chart',
        riskAssessmentOf(assessment, subject, 'preliminary', narrative),
      ),
    );
  }
  return suggestions;
}
