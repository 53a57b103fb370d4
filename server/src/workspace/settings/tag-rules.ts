import type { Dataset, DatasetColumn } from '../../model/dataset';
import { DYNAMIC_COLUMN } from '../../model/graph';
import { withViews, type JobLineage } from '../../model/job-lineage';
import { endings } from '../../model/names';
import { folderMatcher, globMatcher, isPattern } from './patterns';
import type { Configuration } from './schema';

export type ColumnTagRule = NonNullable<Configuration['columnTags']>[number];
export type TagRule = ColumnTagRule | NonNullable<Configuration['tags']>[number];

/** Gives the names of the columns that an entry of `columnTags` tags, among those that jobs name in a dataset. */
export function columnsTaggedBy(rule: ColumnTagRule): (dataset: Dataset, columns: DatasetColumn[]) => string[] {
  const [isDataset, isColumn] = [globMatcher(rule.dataset ?? '*'), globMatcher(rule.column)];
  // A rule that spells out both names says that the column exists, though the jobs may only know a `*`.
  const isSpelledOut = rule.dataset !== undefined && !isPattern(rule.column);
  return (dataset, columns) => {
    if (!endings(dataset).some(isDataset)) return [];
    const all = columns.map(({ name }) => name);
    const names = all.filter(isColumn);
    const isHidden = names.length === 0 && isSpelledOut && (all.length === 0 || all.includes(DYNAMIC_COLUMN));
    return isHidden ? [rule.column] : names;
  };
}

export function tagsAnything(rule: TagRule, jobs: JobLineage[]): boolean {
  if (!('column' in rule) && rule.dataset === undefined) {
    const [isJob, isFolder] = [globMatcher(rule.job ?? '*'), folderMatcher(rule.folder ?? '*')];
    return jobs.some(({ job }) => isJob(job.name) && (rule.folder === undefined || isFolder(job.folder)));
  }
  const taggedIn = columnsTaggedBy({ column: '*', ...rule });
  const fits = ({ dataset, columns }: { dataset: Dataset; columns: DatasetColumn[] }): boolean =>
    taggedIn(dataset, 'column' in rule ? columns : [{ name: 'any' }]).length > 0;
  return withViews(jobs).some(({ inputs, outputs }) => inputs.some(fits) || outputs.some(fits));
}
