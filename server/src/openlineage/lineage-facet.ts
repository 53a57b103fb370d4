import { append } from '../model/collections';
import type { Dataset, DatasetColumn } from '../model/dataset';
import { facet, type Facet, type TalendLineage } from '../model/facets';
import type { Gap } from '../model/gap';
import { isCopyOf, type InputDataset, type JobLineage } from '../model/job-lineage';
import { writtenNamesIn } from './datasets';
import { describeGap, gapsOf } from './gaps';
import { storableText } from './limits';
import type { Slice } from './slices';
import type { DatasetSpellings } from './spellings';

/** Lets a reader of the events, or of Marquez, draw the job as the workspace does. */
export function lineageFacet(
  job: JobLineage,
  { inputs, outputs }: Slice,
  spellings: DatasetSpellings,
): Facet<TalendLineage> {
  const gaps = gapsOf(job);
  const positions = new Map(gaps.map((gap, at) => [describeGap(gap), at]));
  const positionsOf = (own: Gap[]): number[] => [
    ...new Set(own.flatMap((gap) => positions.get(describeGap(gap)) ?? [])),
  ];
  const nameIn = (dataset: Dataset, { name }: DatasetColumn): string => spellings.field({ dataset, column: name }).name;
  const namesOf = writtenNamesIn(inputs);
  const used = ({ dataset, columns }: InputDataset): TalendLineage['inputs'][number] => ({
    ...spellings.identity(dataset),
    columns: columns.map((column) => nameIn(dataset, column)),
  });
  return facet('TalendLineageJobFacet', {
    inputs: inputs.map(used),
    outputs: outputs.map((output) => {
      const feeds = new Map<string, Map<string, string[]>>();
      for (const column of output.columns) {
        for (const origin of column.origins) {
          const fed = feeds.get(origin.dataset.key) ?? new Map<string, string[]>();
          feeds.set(origin.dataset.key, fed);
          for (const name of namesOf(origin))
            append(fed, nameIn(output.dataset, column), nameIn(origin.dataset, { name }));
        }
      }
      const doubted = output.columns.filter((column) => column.gaps.length > 0);
      const byColumn = doubted.map((column) => [nameIn(output.dataset, column), positionsOf(column.gaps)] as const);
      return {
        ...used(output),
        sources: output.sources.map((source) => ({
          ...spellings.identity(source),
          ...(isCopyOf(output, source) && { isCopy: true }),
          ...(feeds.has(source.key) && { feeds: Object.fromEntries(feeds.get(source.key) ?? []) }),
        })),
        ...(doubted.length > 0 && { gaps: Object.fromEntries(byColumn) }),
      };
    }),
    gaps: gaps.map(({ status, reason, message, component }) => {
      return { status, reason, message: storableText(message), component: storableText(component) };
    }),
  });
}
