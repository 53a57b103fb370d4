/** The components of one load, and what each of them is told to do. */
import { groupBy } from '../../model/collections';
import {
  movesRows,
  type ComponentLineage,
  type JobLineage,
  type LinkSummary,
  type OutputDataset,
} from '../../model/job-lineage';
import { fullName } from '../../model/names';

export interface Fact {
  name: string;
  value: string;
}

/** These components and all that send them rows or iterations, each after those that feed it, with the links between. */
export function flowInto(lineage: JobLineage, last: string[]): { names: string[]; links: LinkSummary[] } {
  const feeding = lineage.links
    .filter((link) => movesRows(link) || link.kind === 'iterate')
    .sort((a, b) => Number(a.kind === 'lookup') - Number(b.kind === 'lookup'));
  const arriving = groupBy(feeding, ({ target }) => target);
  const seen = new Set<string>();
  const names: string[] = [];
  const add = (name: string): void => {
    if (seen.has(name)) return;
    seen.add(name);
    for (const { source } of arriving.get(name) ?? []) add(source);
    names.push(name);
  };
  last.forEach(add);
  return { names, links: feeding.filter(({ target }) => seen.has(target)) };
}

/** A shared job's component copies many files, and only some of them belong to this load. */
export function narrowed(component: ComponentLineage, { dataset, sources }: OutputDataset): ComponentLineage {
  if (!component.writes.some(({ key }) => key === dataset.key)) return component;
  const reads = component.reads.filter(({ key }) => sources.some((source) => source.key === key));
  return { ...component, reads, writes: [dataset] };
}

/** `links` are those of the load, and `allLinks` those of the job. */
export function factsOf(component: ComponentLineage, links: LinkSummary[], allLinks: LinkSummary[]): Fact[] {
  const { name, reads, writes, queries, flows, instructions } = component;
  const arriving = links.filter(({ target }) => target === name);
  const leaving = links.filter(({ source }) => source === name);
  const onTheWay = new Set([...arriving, ...leaving].map(({ label }) => label));
  // A reject takes what the other outputs leave, so their filters belong to it.
  const hasReject = instructions.some(({ kind, flow = '' }) => kind === 'reject' && onTheWay.has(flow));
  const told = instructions.filter(
    ({ kind, flow }) => flow === undefined || onTheWay.has(flow) || (hasReject && kind === 'code'),
  );
  const given =
    reads.length > 0 && leaving.length > 0 && arriving.every(({ kind }) => kind === 'iterate')
      ? flows.filter(({ role }) => role === 'output')
      : [];
  const triggers = allLinks.filter((link) => link.target === name && !movesRows(link) && link.kind !== 'iterate');
  const hasKeys = instructions.some(({ branches }) => branches?.some(({ keys }) => keys.length > 0));
  const fact = (label: string, values: string[]): Fact[] =>
    values.length > 0 ? [{ name: label, value: values.join(', ') }] : [];
  return [
    ...fact(
      'runs after',
      triggers.map(({ kind, source }) => (kind === 'error' ? `an error in ${source}` : source)),
    ),
    ...fact(
      'runs for each of',
      arriving.flatMap(({ kind, source }) => (kind === 'iterate' ? source : [])),
    ),
    ...fact(
      'takes',
      arriving.flatMap(({ kind, label, source }) => (kind === 'iterate' ? [] : `${label} from ${source}`)),
    ),
    ...fact('reads', reads.map(fullName)),
    ...fact('writes', writes.map(fullName)),
    ...queries.map(({ text, dialect }) => ({ name: `SQL (${dialect})`, value: text })),
    ...given.flatMap((flow) =>
      fact(
        `gives ${flow.name}`,
        flow.columns.map((column) => `${column.name} ${column.type}`),
      ),
    ),
    ...told
      .filter(({ kind }) => kind !== 'key' || !hasKeys)
      .flatMap(({ name: setting, flow, value, branches = [] }) => [
        { name: flow ? `${setting} ${flow}` : setting, value },
        ...branches.flatMap(({ statement, keys }) => fact(`${statement} where`, keys)),
      ]),
  ];
}
