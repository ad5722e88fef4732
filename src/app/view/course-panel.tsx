import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Panel as Service } from '../../verdict/panel.js';
import type { Course } from '../course.js';
import type { PatientRecord } from '../record.js';
import { SessionExpired } from '../smart/fhir-requests.js';
import { CoursePlot } from './course-plot.js';
import { Notice } from './notice.js';
import { Panel } from './panel.js';

interface Props {
  record: PatientRecord;
  diagnosed: number;
  service: Service;
  onExpired: (problem: SessionExpired) => void;
}

export function CoursePanel({ record, diagnosed, service, onExpired }: Props) {
  const [read, setRead] = useState<{ course: Course | undefined; isWhole: boolean }>();
  useEffect(() => {
    let isWanted = true;
    function take(course: Course | undefined): void {
      const isWhole = course?.isIncomplete === false;
      // A plot that was whole is worth more than a newer one with gaps.
      const choose = (earlier: Course | undefined) =>
        isWhole || earlier?.isIncomplete !== false ? (course ?? earlier) : earlier;
      if (isWanted) setRead((earlier) => ({ course: choose(earlier?.course), isWhole }));
    }
    record.readCourse(diagnosed).then(take, (error: unknown) => {
      take(undefined);
      if (isWanted && error instanceof SessionExpired) onExpired(error);
    });
    return () => void (isWanted = false);
  }, [record, diagnosed]);

  const course = read?.course;
  // The same element each time, so that an answer does not redraw the plot.
  const plot = useMemo(() => course && <CoursePlot course={course} panel={service} />, [course, service]);
  return (
    <Panel title="Course of the illness" class="course" aside="From the chart alone, without your entries">
      {!read && <p class="muted">Reading earlier results…</p>}
      {read?.isWhole === false && (
        <Notice tone="info">Some results could not be read, so the plot may have gaps.</Notice>
      )}
      {plot}
    </Panel>
  );
}
