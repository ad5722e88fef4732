import { canBeModelled } from '../validation/evidence.js';
import type { ScoreValidation } from '../validation/validate.js';
import { findingsOf } from './findings.js';
import { Caveats, TableView } from './parts.js';
import { CalibrationPlot, DecisionPlot, RocPlot } from './plots.js';
import {
  bandTable,
  calibrationTable,
  cutOffTable,
  mainPopulation,
  missingInputs,
  subgroupTable,
  withPatients,
} from './tables.js';

const Key = ({ kind, line = 'series', label }: { kind?: string; line?: string; label: string }) => (
  <li>
    <svg class={kind} width={28} height={8} aria-hidden="true">
      <path class={line} d="M0 4H28" />
    </svg>
    {label}
  </li>
);

function Plots({ score }: { score: ScoreValidation }) {
  const populations = withPatients(score).filter(canBeModelled);
  const main = mainPopulation(score) ?? populations.at(-1);
  if (!main) return null;
  return (
    <>
      <div class="plots">
        <RocPlot populations={populations} />
        <CalibrationPlot populations={populations} />
        <DecisionPlot population={main} />
      </div>
      <ul class="legend">
        {populations.map(({ id, label }) => (
          <Key kind={id} label={label} />
        ))}
        {main.recalibrated && <Key kind="recalibrated" label="If recalibrated" />}
        <Key line="reference" label="Chance; perfect calibration; acting on all or none" />
      </ul>
    </>
  );
}

export function ScoreSection({ score }: { score: ScoreValidation }) {
  const everyCutOff = cutOffTable(score, 'all');
  return (
    <section class="score" id={score.id}>
      <h2>{score.name}</h2>
      <p class="soft">
        Made to predict {score.outcome}. {score.citation}.
      </p>
      <p>{findingsOf(score).join(' ')}</p>
      <Caveats notes={score.caveats} />
      <Plots score={score} />
      <TableView table={calibrationTable(score)} />
      <TableView table={bandTable(score)} />
      <TableView table={cutOffTable(score, 'main')} />
      {everyCutOff.rows.length > 0 && (
        <details>
          <summary>Show every cut-off</summary>
          <TableView table={everyCutOff} />
        </details>
      )}
      <TableView table={subgroupTable(score)} />
      <p class="soft">{missingInputs(score)}</p>
    </section>
  );
}
