import { pageSettings, show } from '../mount.js';
import { clock, loadSite, siteOn } from '../page-site.js';
import { ProblemPage, WaitingPage } from '../pages/message-pages.js';
import { asProblem, Problem, REOPEN } from '../problem.js';
import type { WardSettings } from './settings.js';
import { beginSignIn, boardUrl, completeSignIn } from './sign-in.js';
import { ServerChoice } from './view/choices.js';
import { WardPage } from './view/ward-page.js';

const settings = pageSettings() as WardSettings;

async function open(query: URLSearchParams): Promise<void> {
  const [only, another] = settings.fhirServers;
  if (only === undefined) {
    throw new Problem(
      'No EHR is set up for the ward board',
      'Your IT service desk can add its FHIR address to “fhirServers” in the configuration.',
    );
  }
  if (another === undefined && !query.has('state') && !query.has('iss')) query.set('iss', only);
  show(<WaitingPage text="Signing in to the EHR…" />);
  if (query.has('state')) {
    const [session, site] = await Promise.all([completeSignIn(settings, query, clock()), loadSite()]);
    show(<WardPage settings={settings} context={{ session, site: siteOn(site, session.fhirServer), clock }} />);
  } else if (query.has('iss')) {
    await beginSignIn(settings, await loadSite(), query);
  } else {
    show(<ServerChoice servers={settings.fhirServers} href={(server) => boardUrl(server, query.get('list'))} />);
  }
}

/** The app's advice is to open it again from a chart, which the board has not. */
function boardProblem(error: unknown): Problem {
  const { title, advice, retry } = asProblem(error);
  const again = { label: 'Open the ward board', url: 'ward' };
  return new Problem(title, advice.replace(REOPEN, ''), retry?.url === 'launch' ? again : retry);
}

// The back button must not bring a ward back from the browser's page cache.
addEventListener('pageshow', ({ persisted }) => {
  if (!persisted) return;
  show(null);
  location.reload();
});

open(new URLSearchParams(location.search)).catch((error: unknown) =>
  show(<ProblemPage problem={boardProblem(error)} />),
);
