// The parts of CDS Hooks 2.0 that we send: https://cds-hooks.hl7.org/2.0/#cds-service-response
import type { RiskAssessment, ServiceRequest } from 'fhir/r4.js';
import type { ScoreResult } from '../scores/evaluate.js';
import type { Coding } from '../verdict/service-definition.js';
import type { Indicator, Verdict } from '../verdict/verdict.js';

export const ASSESSMENT_EXTENSION = 'prognosis-cds.assessment';

export interface Suggestion {
  uuid: string;
  label: string;
  isRecommended?: boolean;
  actions: [{ type: 'create'; description: string; resource: ServiceRequest | RiskAssessment }];
}

export type SelectionBehavior = 'any' | 'at-most-one';

export interface Card {
  uuid: string;
  summary: string;
  indicator: Indicator;
  detail: string;
  source: { label: string; url?: string; topic: Coding };
  suggestions?: Suggestion[];
  selectionBehavior?: SelectionBehavior;
  overrideReasons?: readonly Coding[];
  links?: { label: string; url: string; type: 'smart' | 'absolute' }[];
  extension: { [ASSESSMENT_EXTENSION]: { verdict: Verdict; scores: ScoreResult[] } };
}
