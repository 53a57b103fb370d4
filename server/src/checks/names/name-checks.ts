import type { JobLineage } from '../../model/job-lineage';
import type { Problem } from '../../model/problem';
import { compareText } from '../../model/text';
import type { Settings } from '../../workspace/settings/settings';
import type { CrossJobChecks } from '../../workspace/workspace';
import { productionUsesDevelopment } from './environments';
import { machineLocalNames } from './machine-local';
import { usesOf, type DatasetUse, type NameCheck } from './name-check';
import { namePatterns } from './patterns';
import { assumedSchemas, mergedDatasets, twoSpellings } from './spellings';
import { undrawableNames } from './undrawable';

const CHECKS = [
  twoSpellings,
  assumedSchemas,
  mergedDatasets,
  machineLocalNames,
  undrawableNames,
  productionUsesDevelopment,
  namePatterns,
];

interface Group {
  /** Unique among all checks. */
  id: string;
  name: string;
  check: NameCheck;
  uses: DatasetUse[];
}

/** Checks the names of all jobs together. After an edit, the work is that of the jobs that changed. */
export class NameChecks implements CrossJobChecks {
  private readonly groups = new Map<string, Group>();
  private readonly groupsOfJob = new Map<JobLineage, Group[]>();
  private readonly added = new Set<JobLineage>();
  private readonly gone = new Set<JobLineage>();
  private readonly changed = new Set<Group>();
  private readonly found = new Map<string, Problem[]>();
  private all?: Problem[];
  private checkedAgainst: unknown;

  constructor(private readonly settings: Settings) {}

  replace(old: JobLineage | undefined, current: JobLineage | undefined): void {
    if (old) this.added.delete(old);
    if (old && this.groupsOfJob.has(old)) this.gone.add(old);
    if (current) this.added.add(current);
  }

  *update(): Generator<void, Problem[]> {
    const { gone } = this;
    const checkedAgainst = this.settings.forNameChecks();
    if (checkedAgainst !== this.checkedAgainst) {
      for (const lineage of this.groupsOfJob.keys()) if (!gone.has(lineage)) this.replace(lineage, lineage);
    }
    this.checkedAgainst = checkedAgainst;
    for (const group of new Set([...gone].flatMap((lineage) => this.groupsOfJob.get(lineage) ?? []))) {
      group.uses = group.uses.filter(({ lineage }) => !gone.has(lineage));
      this.changed.add(group);
    }
    for (const lineage of gone) this.groupsOfJob.delete(lineage);
    gone.clear();
    for (const lineage of [...this.added].sort((a, b) => compareText(a.job.file, b.job.file))) yield this.add(lineage);
    for (const group of this.changed) yield this.judge(group);
    return (this.all ??= [...this.found].sort(([a], [b]) => compareText(a, b)).flatMap(([, problems]) => problems));
  }

  private add(lineage: JobLineage): void {
    const groups = new Set<Group>();
    for (const use of usesOf(lineage)) {
      for (const [at, check] of CHECKS.entries()) {
        for (const name of check.groupsOf(use, this.settings)) {
          const id = `${at} ${name}`;
          const group = this.groups.get(id) ?? { id, name, check, uses: [] };
          insertInOrder(group.uses, use);
          this.groups.set(id, group);
          this.changed.add(group);
          groups.add(group);
        }
      }
    }
    this.groupsOfJob.set(lineage, [...groups]);
    this.added.delete(lineage);
  }

  private judge(group: Group): void {
    const { id, name, check, uses } = group;
    const problems = isFilled(uses) ? check.judge(uses, name, this.settings) : [];
    if (problems.length > 0 || this.found.has(id)) this.all = undefined;
    if (problems.length > 0) this.found.set(id, problems);
    else this.found.delete(id);
    if (uses.length === 0) this.groups.delete(id);
    this.changed.delete(group);
  }
}

/** Cheaper than sorting a table's 20,000 uses again after each edit. */
function insertInOrder(uses: DatasetUse[], use: DatasetUse): void {
  let [low, high] = [0, uses.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((uses[middle]?.lineage.job.file ?? '') <= use.lineage.job.file) low = middle + 1;
    else high = middle;
  }
  uses.splice(low, 0, use);
}

function isFilled<T>(values: T[]): values is [T, ...T[]] {
  return values.length > 0;
}
