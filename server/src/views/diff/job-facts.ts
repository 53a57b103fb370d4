import type { Aspect, Difference } from '../../model/changes';
import { columnKey, identityKey, type ColumnRef, type Dataset } from '../../model/dataset';
import { describeClause, explainColumn } from '../../model/explanation';
import { placeOfFirst, type JobLineage, type OutputColumn, type OutputDataset } from '../../model/job-lineage';
import { originsOf } from '../../model/origins';
import { clauseName, columnName, describeKind } from '../../model/wording';
import type { Signatures } from './signatures';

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

/** Gathers the facts of jobs. `nameOf` names a dataset so that it cannot be taken for another on either side. */
export class FactFinder {
  constructor(
    private readonly signatures: Signatures,
    private readonly nameOf: (dataset: Dataset) => string,
  ) {}

  of(lineage: JobLineage): Facts {
    const facts: Facts = new Map();
    for (const { child, place } of lineage.calls) {
      facts.set(`call ${identityKey(child)}`, { subject: 'call', child: child.name, place, values: {} });
    }
    for (const { dataset, columns, components } of lineage.inputs) {
      const names = new Map(columns.map(({ name }) => [columnKey({ dataset, column: name }), name]));
      const values = { columns: names };
      facts.set(`input ${dataset.key}`, {
        subject: 'input',
        dataset,
        place: placeOfFirst(lineage, components),
        values,
      });
    }
    for (const output of lineage.outputs) {
      const { dataset, columns, components, lifecycle } = output;
      const place = placeOfFirst(lineage, components);
      const sources = new Map(output.sources.map((source) => [source.key, this.nameOf(source)]));
      const values = { sources, lifecycle: single(lifecycle?.toLowerCase()) };
      facts.set(`output ${dataset.key}`, { subject: 'output', dataset, place, values });
      for (const column of columns) {
        facts.set(`column ${columnKey({ dataset, column: column.name })}`, this.column(dataset, column));
      }
      facts.set(`rows ${dataset.key}`, { subject: 'rows', dataset, place, values: { clauses: this.clauses(output) } });
    }
    return facts;
  }

  private column(dataset: Dataset, column: OutputColumn): Fact {
    const { name, type, status, origins, steps } = column;
    const { expression = '', place } = explainColumn(column);
    const sources = origins.map((origin): [string, string] => {
      const kind = describeKind(origin);
      return [`${columnKey(origin)} ${kind}`, `${this.describe(origin)} (${kind})`];
    });
    const values = {
      sources: new Map(sources),
      expression: new Map([[this.signatures.ofColumn(steps), expression]]),
      type: single(type),
      status: single(status === 'assumed' || status === 'unknown' ? status : undefined),
    };
    return { subject: 'column', dataset, column: name, place, values };
  }

  private clauses({ influences }: OutputDataset): Map<number, string> {
    return new Map(
      influences.map((influence) => {
        const columns = originsOf(influence.step).origins.map((origin) => this.describe(origin));
        const expression = describeClause(influence.step);
        const parts = [expression, columns.length > 0 && `(${columns.join(', ')})`].filter(Boolean);
        return [this.signatures.ofClause(influence), [clauseName(influence), ...parts].join(' ')];
      }),
    );
  }

  private describe({ dataset, column }: ColumnRef): string {
    return columnName(this.nameOf(dataset), column);
  }
}

function single(value: string | undefined): Map<string, string> {
  return new Map(value === undefined ? [] : [[value, value]]);
}
