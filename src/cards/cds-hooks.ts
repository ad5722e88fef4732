// The parts of CDS Hooks 2.0 that we send: https://cds-hooks.hl7.org/2.0/#cds-service-response
import type { RiskAssessment, ServiceRequest } from 'fhir/r4.js';
import type { ScoreResult } from '../scores/evaluate.js';

export const INDICATORS = ['info', 'warning', 'critical'] as const;
export type Indicator = (typeof INDICATORS)[number];

export const ASSESSMENT_EXTENSION = 'prognosis-cds.assessment';

export interface Coding {
  system: string;
  code: string;
  display?: string;
}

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
  links?: { label: string; url: string; type: 'smart' }[];
  extension: { [ASSESSMENT_EXTENSION]: { scores: ScoreResult[] } };
}
