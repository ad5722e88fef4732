// What must outlive the visit to the authorisation server. It holds no token and no patient, is kept under the
// launch's own `state` and is taken once, so launches that share a browser's storage cannot be confused.

export interface PendingLaunch {
  readonly fhirServer: string;
  readonly launch: string | undefined;
  readonly issuer: string | undefined;
  readonly tokenEndpoint: string;
  readonly redirectUri: string;
  /** The address that begins this launch again. It has a query. */
  readonly startUrl: string;
  readonly verifier: string;
  readonly scope: string;
  /** How many times this launch has been refused its scopes. */
  readonly refusals: number;
}

const keyOf = (state: string): string => `prognosis-cds.launch.${state}`;

export function keepLaunch(state: string, launch: PendingLaunch): void {
  try {
    sessionStorage.setItem(keyOf(state), JSON.stringify(launch));
  } catch {
    // A browser that blocks cookies may deny a frame its storage too. A frame's name survives navigation.
    window.name = keyOf(state) + JSON.stringify(launch);
  }
}

function takeText(key: string): string | null {
  if (window.name.startsWith(`${key}{`)) {
    const text = window.name.slice(key.length);
    window.name = '';
    return text;
  }
  try {
    const text = sessionStorage.getItem(key);
    sessionStorage.removeItem(key);
    return text;
  } catch {
    return null;
  }
}

export function takeLaunch(state: string): PendingLaunch | undefined {
  const text = takeText(keyOf(state));
  return text === null ? undefined : (JSON.parse(text) as PendingLaunch);
}
