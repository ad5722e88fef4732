import { launchUrl } from '../smart/launch.js';
import { SmallPrint } from '../view/small-print.js';

export function StartPage({ fhirServers }: { fhirServers: readonly string[] }) {
  return (
    <>
      <main class="lone panel stack">
        <div>
          <h1>COVID-19 prognosis</h1>
          <p class="muted">How ill an adult patient is, which way they are going, and what to do.</p>
        </div>
        {fhirServers.map((server) => (
          <a key={server} class="choice" href={launchUrl(server)}>
            <b>Sign in and choose a patient</b>
            <span class="small">{server}</span>
          </a>
        ))}
        <a class="choice" href="calculator">
          <b>Use the calculator</b>
          <span class="small">Needs no EHR. What you type stays in this browser.</span>
        </a>
      </main>
      <SmallPrint />
    </>
  );
}
