import type { ComponentContext } from '../components/context/index';
import type { Findings } from '../components/job-walk';
import { render } from '../java/value';
import { distinct, groupBy, groupsOf } from '../model/collections';
import type { Dataset, FileLayout } from '../model/dataset';
import type { JobLineage } from '../model/job-lineage';

const BY_POSITION = /^tFile(?:In|Out)put(?:Delimited|Positional)$|^tHDFS(?:In|Out)put$|OutputBulk$|BulkExec$/;
const SEPARATORS = ['FIELDSEPARATOR', 'FIELDS_TERMINATED_BY', 'FIELD_SEPARATOR', 'FIELDTERMINATOR'];

export interface FileAccess extends FileLayout {
  side: 'read' | 'write';
  /** The dataset's key. */
  key: string;
}

/** The order of the columns in the files that a component has just read or written, where that order is what counts. */
export function layoutsOf(context: ComponentContext, found: Pick<Findings, 'reads' | 'writes'>): FileAccess[] {
  const { component, settings, flows, name, walk } = context;
  if (!BY_POSITION.test(component.type) || flows.columns.some(({ type }) => type === 'Dynamic')) return [];
  // A loader takes a file that its own job wrote under the names that it was written with.
  const isMatched = ({ key }: Dataset): boolean =>
    component.type.endsWith('BulkExec') && walk.findings.writes.some(({ dataset }) => dataset.key === key);
  const sides = [
    ...found.reads.flatMap((each) => (isMatched(each.dataset) ? [] : { ...each, side: 'read' as const })),
    ...found.writes.map((each) => ({ ...each, side: 'write' as const })),
  ].filter((each) => each.component === name && each.dataset.kind === 'file' && each.columns.length > 0);
  if (sides.length === 0) return [];
  const stated = component.type.endsWith('Positional') ? '' : render(settings.part(...SEPARATORS).pieces);
  // A loader reads its columns one at a time.
  return groupsOf(sides, ({ side, dataset }) => `${side} ${dataset.key}`).map((parts) => ({
    side: parts[0].side,
    key: parts[0].dataset.key,
    separator: stated || undefined,
    columns: [...new Set(parts.flatMap(({ columns }) => columns.map((column) => column.name)))],
  }));
}

/** Gives the job's inputs and outputs their layouts, each once. */
export function addLayouts({ inputs, outputs }: Pick<JobLineage, 'inputs' | 'outputs'>, accesses: FileAccess[]): void {
  const all = groupBy(
    distinct(accesses, (each) => JSON.stringify(each)),
    ({ side, key }) => `${side} ${key}`,
  );
  for (const [side, uses] of [
    ['read', inputs],
    ['write', outputs],
  ] as const) {
    for (const each of uses) {
      const own = all.get(`${side} ${each.dataset.key}`);
      if (own) each.layouts = own.map(({ columns, separator }) => ({ columns, separator }));
    }
  }
}

/**
 * What writers call the columns that a reader takes by position. A reader that splits lines in another way than the
 * writer joined them gets other values, and has no entry.
 */
export function namesByPosition(read: FileLayout[], written: FileLayout[]): Map<string, string[]> {
  const names = new Map<string, string[]>();
  for (const own of read) {
    const isAsWide = ({ columns }: FileLayout): boolean => columns.length === own.columns.length;
    const fitting = written.filter((each) =>
      each.separator && own.separator ? each.separator === own.separator : isAsWide(each),
    );
    for (const { columns } of fitting.some(isAsWide) ? fitting.filter(isAsWide) : fitting) {
      own.columns.slice(0, columns.length).forEach((name, at) => {
        names.set(name, [...new Set([...(names.get(name) ?? []), columns[at] ?? name])]);
      });
    }
  }
  return names;
}
