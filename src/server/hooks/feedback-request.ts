// https://cds-hooks.hl7.org/2.0/#feedback
import { Calendar } from '../../common/calendar.js';
import { fieldsOf, isList, listOf, textOf } from '../../common/json.js';
import type { FeedbackItem } from '../../store/feedback.js';
import { RequestError } from '../http/request-error.js';

/** Where Epic puts a reason that the hospital defined, and that the card did not offer. */
const EPIC_REASON = 'com.epic.cdshooks.feedback.overrideReason.reasonDisplay';

const utc = new Calendar();

const invalid = (field: string, problem: string) => new RequestError(400, 'invalid', `${field} ${problem}.`, [field]);

/** All of the items or none: a client that gets a 400 has lost nothing by sending the list again, corrected. */
export function readFeedbackRequest(body: unknown): FeedbackItem[] {
  const { feedback } = fieldsOf(body);
  if (!isList(feedback)) throw invalid('feedback', 'must be an array');
  return feedback.map((item, index) => readItem(item, `feedback.${index}`));
}

function readItem(item: unknown, path: string): FeedbackItem {
  const { card, outcome, outcomeTimestamp, acceptedSuggestions, overrideReason, overrideReasons } = fieldsOf(item);
  if (typeof card !== 'string' || card === '') throw invalid(`${path}.card`, 'must be the uuid of a card');
  if (outcome !== 'accepted' && outcome !== 'overridden') {
    throw invalid(`${path}.outcome`, 'must be accepted or overridden');
  }
  const time = utc.parse(textOf(outcomeTimestamp)?.toUpperCase());
  if (!time) throw invalid(`${path}.outcomeTimestamp`, 'must be a time such as 2024-06-15T12:00:00Z');

  // Epic spells it in the plural, though it is one object.
  const override = overrideReason ?? overrideReasons;
  const { reason, userComment, extension } = fieldsOf(isList(override) ? override[0] : override);
  const { system, code, display } = fieldsOf(reason);
  return {
    // A UUID is the same in either case, and ours are stored in lower case.
    card: card.toLowerCase(),
    outcome,
    outcomeTime: time.start,
    acceptedSuggestions: listOf(acceptedSuggestions).flatMap((each) => textOf(fieldsOf(each).id)?.toLowerCase() ?? []),
    reason: {
      system: textOf(system),
      code: textOf(code),
      display: textOf(display) ?? textOf(fieldsOf(extension)[EPIC_REASON]),
    },
    comment: textOf(userComment),
  };
}
