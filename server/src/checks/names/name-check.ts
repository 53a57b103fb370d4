import type { Dataset, Spelling } from '../../model/dataset';
import type { JobLineage } from '../../model/job-lineage';
import type { Place } from '../../model/place';
import type { Problem } from '../../model/problem';
import type { Settings } from '../../workspace/settings/settings';

/** A check of names across jobs. Uses that bear on each other form a group, which is judged again only if it changes. */
export interface NameCheck {
  /** None, if the use is of no interest. */
  groupsOf(use: DatasetUse, settings: Settings): string[];
  /** The uses come sorted by their job's file. */
  judge(uses: [DatasetUse, ...DatasetUse[]], group: string, settings: Settings): Problem[];
}

/** A dataset that a job's own components read or write. */
export interface DatasetUse {
  dataset: Dataset;
  spelling: Spelling;
  lineage: JobLineage;
  isWritten: boolean;
}

/** A problem that thousands of jobs share is merged and sent again after every edit. */
const MAX_RELATED = 20;

export function usesOf(lineage: JobLineage): DatasetUse[] {
  const { inputs, outputs } = lineage;
  return [...outputs, ...inputs].flatMap(({ dataset, components }, at) =>
    dataset.spelling && components.length > 0
      ? [{ dataset, spelling: dataset.spelling, lineage, isWritten: at < outputs.length }]
      : [],
  );
}

export function relatedUses(uses: DatasetUse[]): { message: string; place: Place }[] {
  return uses.slice(0, MAX_RELATED).map(({ dataset, spelling, lineage, isWritten }) => ({
    message: `${lineage.job.name} ${isWritten ? 'writes' : 'reads'} ${dataset.name} in ${dataset.namespace}`,
    place: spelling.place,
  }));
}

export function rootOf({ spelling }: DatasetUse): Place {
  return spelling.root ?? spelling.place;
}
