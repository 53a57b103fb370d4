import type { Dataset } from '../model/dataset';
import type { Place } from '../model/place';

export type ChangeKind = 'added' | 'removed' | 'changed';

/** One thing that a job does differently. */
export interface Difference {
  change: ChangeKind;
  /** `input` and `output` are datasets, `column` is one that it writes, and `rows` is what decides an output's rows. */
  subject: 'call' | 'input' | 'output' | 'column' | 'rows';
  dataset?: Dataset;
  column?: string;
  /** The job that is called. */
  child?: string;
  aspects: Aspect[];
  /** In the new files. Missing for what was removed. */
  place?: Place;
}

/** What is gone and what is new, each as text for people. */
export interface Aspect {
  aspect: 'sources' | 'expression' | 'type' | 'status' | 'columns' | 'clauses' | 'lifecycle';
  removed: string[];
  added: string[];
}

/** What is compared of a job, by a key that is the same on both sides. */
export type Facts = Map<string, Fact>;

export interface Fact extends Omit<Difference, 'change' | 'aspects'> {
  /** Each aspect's values, as text for people by what tells them apart. */
  values: Partial<Record<Aspect['aspect'], Map<string | number, string>>>;
}

export function differences(before: Facts, after: Facts): Difference[] {
  const keys = new Set([...after.keys(), ...before.keys()]);
  return [...keys].flatMap((key): Difference[] => {
    const [old, current] = [before.get(key), after.get(key)];
    const { subject, dataset, column, child } = (current ?? old) as Fact;
    const about = { subject, dataset, column, child, place: current?.place };
    if (old && current) {
      const aspects = compare(old, current);
      return aspects.length > 0 ? [{ change: 'changed', ...about, aspects }] : [];
    }
    // An output that comes or goes takes its columns with it.
    const isPart = subject === 'column' || subject === 'rows';
    if (isPart && ![before, after].every((facts) => facts.has(`output ${dataset?.key}`))) return [];
    const aspects = subject === 'column' && current ? compare(undefined, current) : [];
    return [{ change: current ? 'added' : 'removed', ...about, aspects }];
  });
}

function compare(old: Fact | undefined, current: Fact): Aspect[] {
  const aspects = (Object.keys(current.values) as Aspect['aspect'][]).map((aspect) => {
    const [before, after] = [old?.values[aspect], current.values[aspect]];
    return { aspect, removed: onlyIn(before, after), added: onlyIn(after, before) };
  });
  const changed = aspects.filter(({ removed, added }) => removed.length + added.length > 0);
  // The same expression over other sources is told once, as a change of sources.
  const isTold = ({ aspect, removed, added }: Aspect): boolean =>
    aspect === 'expression' && (old ? removed.join() === added.join() : added.join() === '');
  return changed.some(({ aspect }) => aspect === 'sources') ? changed.filter((each) => !isTold(each)) : changed;
}

function onlyIn(own?: Map<string | number, string>, other?: Map<string | number, string>): string[] {
  return [...new Set([...(own ?? [])].filter(([key]) => !other?.has(key)).map(([, text]) => text))];
}
