// https://cds-hooks.hl7.org/2.0/#http-request_1
import type { Json } from '../../common/json.js';
import { compile, explain } from '../../site/schemas.js';
import { RequestError } from '../http/request-error.js';

export interface HookRequest {
  readonly hook: string;
  readonly hookInstance: string;
  readonly context: {
    readonly patientId: string;
    readonly userId?: string | null;
    readonly encounterId?: string | null;
  };
  readonly fhirServer?: string | null;
  readonly fhirAuthorization?: { readonly access_token?: string | null } | null;
  readonly prefetch?: Json | null;
}

// Longer than FHIR allows, since Epic's are. Nothing that could change the path of a query.
const ID = /^(?!\.+$)[\w.-]{1,512}$/;
const optionalText = { type: ['string', 'null'], maxLength: 2048 };

/** Only what we use is checked, and null counts as left out. */
const isHookRequest = compile<HookRequest>({
  type: 'object',
  required: ['hook', 'hookInstance', 'context'],
  properties: {
    hook: { type: 'string' },
    hookInstance: { type: 'string', minLength: 1, maxLength: 256 },
    context: {
      type: 'object',
      required: ['patientId'],
      properties: {
        patientId: { type: 'string', pattern: ID.source },
        userId: optionalText,
        encounterId: optionalText,
      },
    },
    fhirServer: optionalText,
    fhirAuthorization: { type: ['object', 'null'], properties: { access_token: { type: ['string', 'null'] } } },
    prefetch: { type: ['object', 'null'], maxProperties: 200 },
  },
});

export function readHookRequest(body: unknown, hooks: readonly string[]): HookRequest {
  if (!isHookRequest(body)) {
    const { field, problem } = explain(isHookRequest.errors);
    const said = problem.startsWith('must match') ? 'must be a FHIR id: letters, digits, "-" and "."' : problem;
    throw new RequestError(400, 'invalid', `${field || 'The body'} ${said}.`, field ? [field] : []);
  }
  if (!hooks.includes(body.hook))
    throw new RequestError(400, 'not-supported', `hook must be ${hooks.join(' or ')}.`, ['hook']);
  return body;
}

/** The Encounter is optional, so an id that cannot be put in a reference is left out. */
export const encounterIdOf = ({ context: { encounterId } }: HookRequest): string | undefined =>
  encounterId && ID.test(encounterId) ? encounterId : undefined;

/** A prognosis is for a clinician to explain. It is not shown to the patient or their proxy. */
export const isViewedByPatient = ({ context }: HookRequest): boolean =>
  /(^|\/)(Patient|RelatedPerson)\//i.test(context.userId ?? '');
