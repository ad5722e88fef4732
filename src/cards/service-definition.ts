// A file in cds-services/, once what it extends and the site's changes have been merged in.
import type { InputId } from '../chart/catalogue.js';
import type { Coding } from './cds-hooks.js';

export interface Order {
  readonly label: string;
  readonly code: Coding;
  /** For a test, the inputs that its result gives. */
  readonly inputs?: readonly InputId[];
  readonly enabled?: boolean;
}

export interface Wording {
  readonly criticalAction: string;
  readonly warningAction: string;
  readonly percentages: string;
  readonly primaryCare: string;
  readonly lowRisk: string;
  readonly underestimate: string;
  readonly lateStage: string;
  readonly dialysis: string;
  readonly longTermOxygen: string;
  readonly appLink: string;
}

export interface Thresholds {
  readonly criticalSpo2: number;
  /** With a prescribed target of 88–92%, or long-term oxygen. */
  readonly criticalSpo2WithTarget: number;
  readonly criticalSystolic: number;
  readonly warningNews2: number;
  /** At or under this saturation, nothing is called low risk. */
  readonly reassuringSpo2: number;
  readonly validatedHours: number;
}

export interface ServiceDefinition {
  readonly id: string;
  readonly hooks: readonly string[];
  readonly title: string;
  readonly description: string;
  readonly usageRequirements: string;
  readonly source: { readonly label: string; readonly url?: string };
  readonly scores: readonly string[];
  /** Score id to band id to the least result in that band. */
  readonly bands: Readonly<Record<string, Readonly<Record<string, number>>>>;
  /** Score id to the inputs that it should read as multiples of their upper limits. */
  readonly relativeLimits?: Readonly<Record<string, readonly string[]>>;
  readonly thresholds: Thresholds;
  readonly wording: Wording;
  /** Tests, and `review` and `monitoring`. */
  readonly orders: Readonly<Record<string, Order>>;
  readonly overrideReasons: readonly Coding[];
}
