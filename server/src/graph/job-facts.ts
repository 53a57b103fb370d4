import { columnKey, type ColumnRef, type Dataset } from '../model/dataset';
import { describeClause, evidenceOf, upstreamSteps } from '../model/explanation';
import { jobId } from '../model/graph';
import { placeOfFirst, type JobLineage, type OutputColumn, type OutputDataset } from '../model/job-lineage';
import { originsOf } from '../model/origins';
import { clauseName, columnName, describeKind } from '../model/wording';
import type { Fact, Facts } from './job-changes';
import type { Signatures } from './signatures';

/** Gathers the facts of jobs. `nameOf` names a dataset so that it cannot be taken for another on either side. */
export class FactFinder {
  constructor(
    private readonly signatures: Signatures,
    private readonly nameOf: (dataset: Dataset) => string,
  ) {}

  of(lineage: JobLineage): Facts {
    const facts: Facts = new Map();
    for (const { child, place } of lineage.calls) {
      facts.set(`call ${jobId(child)}`, { subject: 'call', child: child.name, place, values: {} });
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

  private column(dataset: Dataset, { name, type, status, origins, steps }: OutputColumn): Fact {
    const { expression = '', place } = evidenceOf(upstreamSteps(steps));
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
