import { append, oncePerObject } from '../model/collections';
import type { Dataset, FileLayout } from '../model/dataset';
import { archivingOf, isCopyOf, type JobIdentity, type JobLineage } from '../model/job-lineage';
import { sameData } from '../model/same-data';
import {
  comparable,
  fileNameOf,
  fitOf,
  folderOf,
  isMask,
  mayMeetOthers,
  nameAfterCopy,
  type Fit,
} from '../naming/masks';
import type { Pausable } from './pausable';

/** A file that a job writes, or that gets there through other jobs' uploads, downloads, moves and archives. */
export interface WrittenFile {
  dataset: Dataset;
  /** The job that puts it there. */
  job: JobIdentity;
  layouts: FileLayout[];
  /** The keys of the datasets that it is made from in that job. */
  madeFrom: Set<string>;
  /** For an archive: the name of the file inside it that this entry stands for. */
  member?: string;
  /** The copies that brought it, last first. */
  way: Copy[];
}

export interface Copy {
  source: Dataset;
  target: Dataset;
  job: JobIdentity;
  archiving?: 'packs' | 'unpacks';
}

export interface Match {
  file: WrittenFile;
  fit: Fit;
}

/** Jobs that copy whole folders back and forth could otherwise make names without end. */
const MAX_COPIED_FILES = 50_000;

/** All files that a workspace's jobs write. A job that uploads `/out/*` writes `a.csv` if another writes `/out/a.csv`. */
export class WrittenFiles {
  private readonly files = new ByFolder<WrittenFile>();

  static *of(jobs: JobLineage[]): Pausable<WrittenFiles> {
    const [written, copies] = [new WrittenFiles(), new ByFolder<Copy>()];
    const pending: WrittenFile[] = [];
    for (const lineage of jobs) {
      const own = contributionOf(lineage);
      for (const copy of own.copies) copies.add(copy.source, copy);
      pending.push(...own.files);
      yield;
    }
    const [limit, seen] = [pending.length + MAX_COPIED_FILES, new Set<string>()];
    for (const file of pending) {
      written.files.add(file.dataset, file);
      for (const copy of pending.length < limit ? copies.near(file.dataset) : []) {
        const copied =
          fitFor(copy.job, copy.source, file) === 'all' && !file.way.includes(copy) && afterCopy(copy, file);
        const id = copied && JSON.stringify([copy.job.file, copied.dataset.key, copied.member, copied.layouts]);
        if (!copied || !id || seen.has(id)) continue;
        seen.add(id);
        pending.push(copied);
      }
      yield;
    }
    return written;
  }

  /** The written files that a job gets when it reads this name, those of the very same name included. */
  takenBy(job: JobIdentity, read: Dataset): Match[] {
    const all = this.files.near(read).flatMap((file) => {
      const fit = fitFor(job, read, file);
      return fit ? [{ file, fit }] : [];
    });
    const certain = all.filter(({ fit }) => fit === 'all');
    // A file that is known by its name is no longer looked for among the `*` of the folder that it was copied with.
    const explained = new Set(certain.flatMap(({ file }) => file.way[0]?.target.key ?? []));
    const isNamed = certain.length > 0 && !isMask(read);
    return all.filter(({ file, fit }) => fit === 'all' || !(isNamed || explained.has(file.dataset.key)));
  }
}

/** Whether other jobs get the same files from both. A job that is missing gives none. */
export function writesSameFiles(a: JobLineage | undefined, b: JobLineage | undefined): boolean {
  return sameData(contributionOf(a), contributionOf(b));
}

/** It is remembered, since it unpacks a job that copies files. */
export const copiesIn = oncePerObject((lineage: JobLineage): Copy[] =>
  lineage.outputs.flatMap((output) =>
    output.sources
      .filter((source) => isCopyOf(output, source))
      .map((source) => ({ source, target: output.dataset, job: lineage.job, archiving: archivingOf(lineage, output) })),
  ),
);

/** Without the places at which the job spells its names: they move with every edit, and are not the reader's. */
function contributionOf(lineage: JobLineage | undefined): { files: WrittenFile[]; copies: Copy[] } {
  if (!lineage) return { files: [], copies: [] };
  const bare = (dataset: Dataset): Dataset => ({ ...dataset, spelling: undefined });
  return {
    files: filesOf(lineage).map((file) => ({ ...file, dataset: bare(file.dataset) })),
    copies: copiesIn(lineage).map((copy) => ({ ...copy, source: bare(copy.source), target: bare(copy.target) })),
  };
}

/** Where a copy puts a file that its source takes. */
export function afterCopy(copy: Copy, file: WrittenFile): WrittenFile {
  const { source, target, job, archiving } = copy;
  const unpacked = file.member && fileNameOf(target) === '*' ? folderOf(target) + file.member : undefined;
  const name = archiving === 'unpacks' ? unpacked : archiving ? undefined : nameAfterCopy(source, target, file.dataset);
  const member = archiving === 'packs' ? fileNameOf(file.dataset) : archiving ? undefined : file.member;
  const dataset = name === undefined || name === target.name ? target : renamed(target, name, file.dataset);
  const madeFrom = new Set([source.key, ...(file.job.file === job.file ? file.madeFrom : [])]);
  return { dataset, job, layouts: file.layouts, madeFrom, member, way: [copy, ...file.way] };
}

function renamed(target: Dataset, name: string, original: Dataset): Dataset {
  const { namespace } = target;
  const notes = [...new Set([...target.notes, ...(isMask({ name }) ? original.notes : [])])];
  const { kind, system, ignoresColumnCase, spelling, columnCase } = target;
  return {
    namespace,
    name,
    key: `${namespace}\n${name}`,
    kind,
    system,
    ignoresColumnCase,
    notes,
    spelling,
    columnCase,
  };
}

function fitFor(job: JobIdentity, read: Dataset, file: WrittenFile): Fit | undefined {
  if (read.key === file.dataset.key) return 'all';
  // A job that reads `/in/*` and writes `/in/total.csv` is not shown to feed on its own result.
  const isOwnResult = file.job.file === job.file && file.madeFrom.has(read.key);
  const isOpen = isMask(read) || isMask(file.dataset) || read.listing !== undefined;
  const mayMeet = isOpen && mayMeetOthers(read) && mayMeetOthers(file.dataset);
  return mayMeet && !isOwnResult ? fitOf(read, file.dataset) : undefined;
}

function filesOf({ job, outputs }: JobLineage): WrittenFile[] {
  const sourcesOf = new Map(outputs.map(({ dataset, sources }) => [dataset.key, sources.map(({ key }) => key)]));
  return outputs
    .filter(({ dataset, lifecycle }) => dataset.kind === 'file' && lifecycle !== 'DROP' && lifecycle !== 'TRUNCATE')
    .map(({ dataset, layouts = [] }) => {
      const madeFrom = new Set(sourcesOf.get(dataset.key));
      for (const key of madeFrom) for (const earlier of sourcesOf.get(key) ?? []) madeFrom.add(earlier);
      return { dataset, job, layouts, madeFrom, way: [] };
    });
}

/** Keeps the search for files that may meet from comparing every name with every other. */
class ByFolder<T> {
  private readonly inFolder = new Map<string, T[]>();
  /** By namespace: all entries, and those that can reach into more than one folder. */
  private readonly all = new Map<string, T[]>();
  private readonly wide = new Map<string, T[]>();

  add(dataset: Dataset, value: T): void {
    append(this.all, dataset.namespace, value);
    if (isWide(dataset)) append(this.wide, dataset.namespace, value);
    else append(this.inFolder, folderKey(dataset), value);
  }

  near(dataset: Dataset): T[] {
    if (isWide(dataset)) return this.all.get(dataset.namespace) ?? [];
    return [...(this.inFolder.get(folderKey(dataset)) ?? []), ...(this.wide.get(dataset.namespace) ?? [])];
  }
}

function isWide(dataset: Dataset): boolean {
  if (dataset.listing?.hasSubfolders) return true;
  return isMask({ name: folderOf(dataset) }) || (dataset.system !== 'file' && dataset.name.endsWith('*'));
}

function folderKey(dataset: Dataset): string {
  return `${dataset.namespace}\n${comparable(folderOf(dataset))}`;
}
