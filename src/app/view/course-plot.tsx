import { useMemo, useState } from 'preact/hooks';
import type { Score } from '../../scores/score.js';
import type { Course } from '../course.js';
import { timeText } from '../times.js';
import { across, HEIGHT, tracksOf, WIDTH } from './course-tracks.js';

const STEPS = 100;

/** Tracks on one time axis. The pointer or the slider picks the moment whose values are written beside them. */
export function CoursePlot({ course, scores }: { course: Course; scores: readonly Score[] }) {
  const tracks = useMemo(() => tracksOf(course, scores), [course, scores]);
  const [step, setStep] = useState(STEPS);
  const time = course.start + ((course.end - course.start) * step) / STEPS;
  const assessment = course.moments.findLast(({ at }) => at <= time)?.assessment;
  const when = step === STEPS ? `${timeText(time)}, latest` : timeText(time);
  const follow = (event: PointerEvent): void => {
    const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
    setStep(Math.max(0, Math.min(STEPS, Math.round((STEPS * (event.clientX - left)) / width))));
  };
  return (
    <div class="plot" onPointerLeave={({ pointerType }) => pointerType === 'mouse' && setStep(STEPS)}>
      <p class="moment">
        <b>{when}</b> {!assessment && <span class="muted">Before the diagnosis</span>}
        {assessment?.lead.isLate && <span class="muted">Scores not validated at this stage</span>}
      </p>
      {tracks.map(({ label, ends, paths, describe }) => (
        <div key={label} class="track">
          <p>
            <span class="small">{label}</span> <b>{assessment ? describe(assessment) : '–'}</b>
          </p>
          <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} preserveAspectRatio="none" aria-hidden="true" onPointerMove={follow}>
            {Object.entries(paths).map(([name, d]) => d && <path key={name} class={name} d={d} />)}
            <path class="cursor" d={`M${across(time, course)} 0V${HEIGHT}`} />
          </svg>
          <div class="axis" aria-hidden="true">
            <span>{ends[1]}</span>
            <span>{ends[0]}</span>
          </div>
        </div>
      ))}
      <div class="timeline">
        <input
          type="range"
          min={0}
          max={STEPS}
          value={step}
          aria-label="Time shown"
          aria-valuetext={when}
          onInput={({ currentTarget }) => setStep(currentTarget.valueAsNumber)}
        />
        <span>{timeText(course.start)}</span>
        <span>{timeText(course.end)}</span>
      </div>
      <ul class="legend small">
        <li class="range">Possible range</li>
        <li class="threshold">High band from here</li>
        {tracks.some(({ paths }) => paths.oxygen) && <li class="oxygen">On oxygen</li>}
      </ul>
    </div>
  );
}
