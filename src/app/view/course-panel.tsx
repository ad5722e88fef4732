import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Score } from '../../scores/score.js';
import type { Course } from '../course.js';
import type { PatientRecord } from '../record.js';
import { CoursePlot } from './course-plot.js';
import { Notice } from './notice.js';
import { Panel } from './panel.js';

interface Props {
  record: PatientRecord;
  diagnosed: number;
  scores: readonly Score[];
}

export function CoursePanel({ record, diagnosed, scores }: Props) {
  const [read, setRead] = useState<{ of: PatientRecord; course?: Course }>();
  useEffect(() => {
    record.readCourse(diagnosed).then(
      (course) => setRead({ of: record, course }),
      () => setRead({ of: record }),
    );
  }, [record, diagnosed]);

  const isRead = read?.of === record;
  const course = isRead ? read.course : undefined;
  // The same element each time, so that an answer does not redraw the plot.
  const plot = useMemo(() => course && <CoursePlot course={course} scores={scores} />, [course, scores]);
  return (
    <Panel title="Course of the illness" class="course" aside="From the chart alone, without your entries">
      {!isRead && <p class="muted">Reading earlier results…</p>}
      {isRead && (course?.isIncomplete ?? true) && (
        <Notice tone="info">Some earlier results could not be read, so the plot may have gaps.</Notice>
      )}
      {plot}
    </Panel>
  );
}
