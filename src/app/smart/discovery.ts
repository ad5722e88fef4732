// https://hl7.org/fhir/smart-app-launch/conformance.html
import { fieldsOf, listOf, textOf } from '../../common/json.js';
import { Problem } from '../problem.js';

export interface SmartConfiguration {
  /** Only servers with OpenID Connect have to name one. */
  readonly issuer: string | undefined;
  readonly authorizationEndpoint: string;
  readonly tokenEndpoint: string;
  readonly capabilities: readonly string[];
}

/** How long to wait for any one answer from the EHR. */
export const PATIENCE_MS = 20_000;

export async function discover(fhirServer: string): Promise<SmartConfiguration> {
  const address = `${fhirServer}/.well-known/smart-configuration`;
  try {
    const response = await fetch(address, {
      headers: { Accept: 'application/json' },
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const found = fieldsOf(await response.json());
    const endpoint = (name: string): string => {
      const url = typeof found[name] === 'string' ? new URL(found[name], `${fhirServer}/`) : undefined;
      // Plain HTTP only where the site has itself listed an HTTP server.
      if (!url || !['https:', new URL(fhirServer).protocol].includes(url.protocol)) throw new Error(`No ${name}.`);
      return url.href;
    };
    return {
      issuer: textOf(found.issuer),
      authorizationEndpoint: endpoint('authorization_endpoint'),
      tokenEndpoint: endpoint('token_endpoint'),
      capabilities: listOf(found.capabilities).map(String),
    };
  } catch {
    throw new Problem(
      'The EHR did not say how to sign in',
      `${address} could not be read, or names no secure endpoints. It must be reachable from this browser, with CORS allowed.`,
      { label: 'Try again', url: location.href },
    );
  }
}
