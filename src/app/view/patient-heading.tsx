import type { Json } from '../../common/json.js';
import { detailsOf, nameOf } from '../patient-details.js';

export function PatientHeading({ patient, more = [] }: { patient: Json | undefined; more?: readonly string[] }) {
  return (
    <div class="patient">
      <h1>{patient ? nameOf(patient) : 'Patient not identified'}</h1>
      <p>
        {[...more, ...(patient ? detailsOf(patient) : [])].map((detail) => (
          <span key={detail}>{detail}</span>
        ))}
      </p>
    </div>
  );
}
