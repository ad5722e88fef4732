import { canBeModelled } from '../validation/evidence.js';
import type { ScoreValidation } from '../validation/validate.js';
import { findingsOf } from './findings.js';
import { Caveats, TableView } from './parts.js';
import { CalibrationPlot, DecisionPlot, RocPlot } from './plots.js';
import { bandTable, cutOffTable, missingInputs, performanceTable } from './score-tables.js';

export function ScoreSection({ score }: { score: ScoreValidation }) {
  const { estimate } = score;
  return (
    <section class="sheet" id={score.id}>
      <h2>{score.name}</h2>
      <p class="soft">
        Made to predict {score.outcome}. {score.citation}.
      </p>
      <p>{findingsOf(score).join(' ')}</p>
      <Caveats notes={score.caveats} />
      <p class="soft">{missingInputs(score)}</p>
      {canBeModelled(estimate) && (
        <div class="plots">
          <RocPlot population={estimate} />
          <CalibrationPlot population={estimate} />
          <DecisionPlot population={estimate} />
        </div>
      )}
      <TableView table={performanceTable(score)} />
      <TableView table={bandTable(score)} />
      <TableView table={cutOffTable(score)} />
    </section>
  );
}
