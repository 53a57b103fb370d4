import type { Dataset } from '../model/dataset';
import type { JobLineage, LinkSummary } from '../model/job-lineage';
import type { Meter } from './model';

export interface RowCounts {
  read: Map<Dataset, number>;
  written: Map<Dataset, number>;
}

/** Every row that enters one of these leaves it. */
const KEEPS_ROWS = /^t(?:FlowMeter|LogRow|Replicate|SortRow|ExternalSortRow|FilterColumns|JavaRow)$/;
/** A row that reaches a tDBRow or a tRESTClient is not a row written. */
const WRITES_ROWS = /Output|SCD$/;

/** The rows that a run read and wrote, for each dataset of which every reader or writer was metered. */
export function rowCounts(lineage: JobLineage, meters: Meter[]): RowCounts {
  const counts: RowCounts = { read: new Map(), written: new Map() };
  if (meters.length === 0) return counts;
  const byLink = countsByLink(lineage, meters);
  const sum = (components: string[], side: 'reads' | 'writes'): number | undefined => {
    const shares = lineage.components
      .filter(({ name }) => components.includes(name))
      .flatMap((component) => {
        const links = rowLinks(lineage).filter(
          (link) => link[side === 'reads' ? 'source' : 'target'] === component.name,
        );
        // A statement that only empties the table has no rows to count.
        if (links.length === 0 && side === 'writes' && onlyClears(lineage, component.name)) return [];
        const isCountable = component[side].length === 1 && (side === 'reads' || WRITES_ROWS.test(component.type));
        return isCountable && links.length === 1 && links[0] ? (byLink.get(links[0]) ?? NaN) : NaN;
      });
    const total = shares.reduce((all, share) => all + share, 0);
    return shares.length === 0 || Number.isNaN(total) ? undefined : total;
  };
  for (const { dataset, components } of lineage.inputs) {
    const total = sum(components, 'reads');
    if (total !== undefined) counts.read.set(dataset, total);
  }
  for (const { dataset, components } of lineage.outputs) {
    const total = sum(components, 'writes');
    if (total !== undefined) counts.written.set(dataset, total);
  }
  return counts;
}

function countsByLink(lineage: JobLineage, meters: Meter[]): Map<LinkSummary, number> {
  const links = rowLinks(lineage);
  const keepsRows = (name: string): boolean =>
    lineage.components.some((each) => each.name === name && KEEPS_ROWS.test(each.type));
  const counts = new Map<LinkSummary, number>();
  for (const { origin, label, count } of meters) {
    // A monitored link has no component of its own, and gives its name as the label.
    const into = links.find((link) => link.target === origin && keepsRows(origin));
    const [named, namesake] = links.filter((link) => link.label === label);
    const link = into ?? (namesake || /^tFlowMeter_\d+$/.test(origin) ? undefined : named);
    if (link) counts.set(link, (into ? (counts.get(link) ?? 0) : 0) + count);
  }
  // A count spreads through components that keep every row. The loop also visits the links that it adds.
  for (const [{ source, target }, count] of counts) {
    const passers = [source, target].filter(keepsRows);
    for (const link of links) {
      const isSameRows = passers.includes(link.source) || passers.includes(link.target);
      if (isSameRows && !counts.has(link)) counts.set(link, count);
    }
  }
  return counts;
}

function rowLinks({ links }: JobLineage): LinkSummary[] {
  return links.filter(({ kind }) => kind === 'main' || kind === 'lookup');
}

function onlyClears({ outputs }: JobLineage, component: string): boolean {
  const own = outputs.filter(({ components }) => components.includes(component));
  const writesColumn = own.some(({ columns }) =>
    columns.some(({ steps }) => steps.some((step) => step.component === component)),
  );
  return !writesColumn && own.every(({ columns }) => columns.length > 0);
}

export function totalOf(counts: Map<Dataset, number> | undefined): number | undefined {
  return counts?.size ? [...counts.values()].reduce((sum, count) => sum + count) : undefined;
}
