import { append } from '../model/collections';
import { subjectOf, typeOf, type AnyEvent } from '../model/event';
import { counted } from '../model/wording';
import { isDelivered, type Outcome, type SendResult } from './send';

const LISTED_SUBJECTS = 20;

/** Sums up an emit without holding its events. */
export class EmitTally {
  total = 0;
  sent = 0;
  onChange?: () => void;
  /** By reason or warning: the jobs or files that it concerns, with the types of their events. */
  private readonly notes = new Map<string, { outcome: Outcome; subjects: Map<string, string[]> }>();

  constructor(private readonly options: { allowRefused?: boolean }) {}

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

  hasFailed(): boolean {
    return [...this.notes.values()].some(({ outcome }) => this.isFailure(outcome));
  }

  /** Each reason once, then what it stopped. */
  lines(): string[] {
    return [...this.notes].flatMap(([text, { outcome, subjects }]) => {
      if (outcome.status === 'omitted')
        return `Left out ${counted([...subjects.values()].flat().length, 'event')}: ${text}`;
      const lines = [...subjects].map(([subject, types]) => `  ${subject}: ${types.join(', ')}`);
      const rest = lines.length - LISTED_SUBJECTS;
      return [
        `${this.isFailure(outcome) ? 'error' : 'warning'}: ${text}`,
        ...lines.slice(0, LISTED_SUBJECTS),
        ...(rest > 0 ? [`  and ${rest} more`] : []),
      ];
    });
  }

  private isFailure(outcome: Outcome): boolean {
    const isRefused = outcome.status === 'refused' || outcome.status === 'invalid';
    return !isDelivered(outcome) && !(this.options.allowRefused && isRefused);
  }
}
