import type { Narrative } from '../../cards/detail.js';
import { labelled } from '../../common/text.js';

export const Paragraphs = ({ narrative }: { narrative: Narrative }) =>
  narrative.map(([label, text]) => (
    <p key={label + text}>
      {label && <b>{label}:</b>}
      {label ? labelled(label, text).slice(label.length + 1) : text}
    </p>
  ));
