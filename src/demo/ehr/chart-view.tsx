import { useState } from 'preact/hooks';
import { Icon } from '../../app/view/icon.js';
import { Notice } from '../../app/view/notice.js';
import { PatientHeading } from '../../app/view/patient-heading.js';
import { AppPanel } from './app-panel.js';
import { CardView } from './card-view.js';
import { Inspector } from './inspector.js';
import { useOpenChart } from './open-chart.js';
import { Assessments, Orders, Results } from './record-panels.js';
import { type Bed, launchAddress } from './requests.js';
import { ScoreChanges } from './score-changes.js';

export function ChartView({ bed, userId }: { bed: Bed; userId: string }) {
  const chart = useOpenChart(bed.id, userId);
  const { contents, earlier, error } = chart;
  const [app, setApp] = useState<{ url: string; address: string }>();
  const launch = (url: string, open: (address: string) => unknown): void => {
    launchAddress(url, bed.id).then(open, () => chart.reload());
  };
  return (
    <>
      <main class="chart stack">
        <div class="chart-heading">
          <a class="button quiet to-ward" href="#">
            <Icon name="back" /> Ward
          </a>
          <PatientHeading patient={bed.patient} />
          {contents && (
            <label class="small">
              Service{' '}
              <select value={contents.service.id} onChange={({ currentTarget }) => chart.reload(currentTarget.value)}>
                {contents.services.map(({ id, title }) => (
                  <option key={id} value={id}>
                    {title}
                  </option>
                ))}
              </select>
            </label>
          )}
        </div>
        {error && <Notice tone="warning">{error} Is the demo still running?</Notice>}
        {contents?.cards.map((card) => (
          <>
            {earlier && <ScoreChanges earlier={earlier} card={card} />}
            <CardView
              card={card}
              accepted={chart.accepted}
              accept={(suggestion) => chart.accept(card, suggestion)}
              dismiss={(reason) => chart.dismiss(card, reason)}
              launch={(url) => launch(url, (address) => setApp({ url, address }))}
            />
          </>
        ))}
        {contents?.cards.length === 0 && (
          <Notice tone="info">
            <b>No card.</b>{' '}
            {chart.isDismissed
              ? 'The service has your feedback, and stays quiet until this patient worsens or 24 hours pass.'
              : 'The service speaks only for an adult with current, confirmed COVID-19 whose card you have not dismissed.'}
          </Notice>
        )}
        {contents && contents.orders.length > 0 && <Orders orders={contents.orders} deliver={chart.deliver} />}
        {contents && contents.assessments.length > 0 && <Assessments assessments={contents.assessments} />}
        {contents && <Results observations={contents.observations} />}
        {(contents ?? error) && <Inspector exchanges={chart.exchanges} />}
      </main>
      {app && (
        <AppPanel
          address={app.address}
          openInTab={() => launch(app.url, (address) => window.open(address, '_blank', 'noopener'))}
          close={() => {
            setApp(undefined);
            chart.reload();
          }}
        />
      )}
    </>
  );
}
