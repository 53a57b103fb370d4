import { append } from '../model/collections';
import { subjectOf, typeOf, type AnyEvent } from '../model/event';
import { isDelivered, type Outcome, type SendResult } from '../transport/send';
import { counted } from './output';

const LISTED_SUBJECTS = 20;

/** Sums up an emit without holding its events. */
export class EmitTally {
  total = 0;
  sent = 0;
  onChange?: () => void;
  /** By reason or warning: the jobs or files that it concerns, with the types of their events. */
  private readonly notes = new Map<string, { outcome: Outcome; subjects: Map<string, string[]> }>();

  add({ event, ...outcome }: SendResult<AnyEvent>, file?: string): void {
    this.total++;
    if (outcome.status === 'sent') this.sent++;
    const text = outcome.reason ?? outcome.warning;
    if (text !== undefined) {
      const note = this.notes.get(text) ?? { outcome, subjects: new Map<string, string[]>() };
      const { namespace, name } = subjectOf(event);
      const subject = file ?? `${name} in ${namespace}`;
      append(note.subjects, subject, typeOf(event));
      this.notes.set(text, note);
    }
    this.onChange?.();
  }

  hasFailed(allowsRefused: boolean): boolean {
    return [...this.notes.values()].some(({ outcome }) => isFailure(outcome, allowsRefused));
  }

  /** Each reason once, then what it stopped. */
  lines(allowsRefused: boolean): string[] {
    return [...this.notes].flatMap(([text, { outcome, subjects }]) => {
      if (outcome.status === 'omitted')
        return `Left out ${counted([...subjects.values()].flat().length, 'event')}: ${text}`;
      const lines = [...subjects].map(([subject, types]) => `  ${subject}: ${types.join(', ')}`);
      const rest = lines.length - LISTED_SUBJECTS;
      return [
        `${isFailure(outcome, allowsRefused) ? 'error' : 'warning'}: ${text}`,
        ...lines.slice(0, LISTED_SUBJECTS),
        ...(rest > 0 ? [`  and ${rest} more`] : []),
      ];
    });
  }
}

function isFailure(outcome: Outcome, allowsRefused: boolean): boolean {
  return !isDelivered(outcome) && !(allowsRefused && (outcome.status === 'refused' || outcome.status === 'invalid'));
}
