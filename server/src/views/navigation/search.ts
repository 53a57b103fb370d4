import { Range, SymbolKind, type WorkspaceSymbol } from 'vscode-languageserver';
import { columnKey, type DatasetColumn } from '../../model/dataset';
import type { JobIdentity } from '../../model/job-lineage';
import { shortName, withNamespace } from '../../model/names';
import type { Workspace } from '../../workspace/workspace';
import type { Links } from '../editor/links';
import { datasetsOf, mainPlace, type UsedDataset } from './dataset-uses';

export type NameMatch =
  { job: JobIdentity; entry?: undefined } | { job?: undefined; entry: UsedDataset; column?: string };

export const MAX_MATCHES = 100;

/** Best first. The last is for a name that has the typed letters in their order. */
const RANK = { whole: 0, start: 1, part: 2, scattered: 3 };

/**
 * The best jobs, datasets and columns for what a user has typed so far: a part of a name, or `table.column`.
 * Words after the first must be in the job's project or folder, or in the dataset's full name.
 */
export function search(workspace: Workspace, query: string, { withJobs }: { withJobs: boolean }): NameMatch[] {
  const [typed = '', ...others] = query.trim().toLowerCase().replaceAll('\\', '/').split(/\s+/);
  const isWithin = (first: string, second: string): boolean =>
    others.every((word) => `${first}/${second}`.toLowerCase().includes(word));
  const best = new Best();

  for (const job of withJobs ? workspace.projects().flatMap(({ jobs }) => jobs) : []) {
    const rank = rankOf(job.name, typed);
    if (best.hasRoom(rank) && isWithin(job.project, job.folder)) best.add(rank, { job });
  }
  const entries = [...datasetsOf(workspace).values()].filter(({ dataset }) =>
    isWithin(dataset.namespace, dataset.name),
  );
  for (const entry of entries) {
    const rank = Math.min(
      rankOf(shortName(entry.dataset), typed),
      Math.max(RANK.part, rankOf(entry.dataset.name, typed)),
    );
    if (best.hasRoom(rank)) best.add(rank, { entry });
  }
  if (typed) searchColumns(entries, typed, best);
  return best.all();
}

function searchColumns(entries: UsedDataset[], typed: string, best: Best): void {
  const dot = typed.search(/[.:][^.:]*$/);
  const [table, wanted] = [typed.slice(0, Math.max(0, dot)), typed.slice(dot + 1)];
  // There can be millions of columns, and a pattern rejects one without making a copy in lower case.
  const mayFit = new RegExp(wanted.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i');
  const seen = new Set<string>();
  const consider = (entry: UsedDataset, columns: DatasetColumn[]): void => {
    for (const { name } of columns) {
      const rank = mayFit.test(name) ? rankOf(name, wanted) : Infinity;
      if (!best.hasRoom(rank)) continue;
      const key = columnKey({ dataset: entry.dataset, column: name });
      if (!seen.has(key)) best.add(rank, { entry, column: name });
      seen.add(key);
    }
  };
  for (const entry of entries) {
    if (!best.hasRoom(RANK.whole)) return;
    if (table && !entry.dataset.name.toLowerCase().includes(table)) continue;
    for (const { used } of entry.writers) consider(entry, used.columns);
    for (const { used } of entry.readers) consider(entry, used.columns);
  }
}

/** Infinity if the name does not fit. */
function rankOf(name: string, typed: string): number {
  const folded = name.toLowerCase();
  const at = folded.indexOf(typed);
  if (at === 0) return folded.length === typed.length ? RANK.whole : RANK.start;
  if (at > 0) return RANK.part;
  let from = 0;
  for (const letter of typed) {
    from = folded.indexOf(letter, from) + 1;
    if (from === 0) return Infinity;
  }
  return RANK.scattered;
}

/** Keeps no more matches than can be shown, however many there are. */
class Best {
  private readonly byRank = Object.values(RANK).map((): NameMatch[] => []);

  hasRoom(rank: number): boolean {
    return (this.byRank[rank]?.length ?? Infinity) < MAX_MATCHES;
  }

  add(rank: number, match: NameMatch): void {
    this.byRank[rank]?.push(match);
  }

  all(): NameMatch[] {
    return this.byRank.flat().slice(0, MAX_MATCHES);
  }
}

/**
 * Jobs, datasets and columns, from what is indexed so far.
 * Finding a line means reading a file, so that is left to `resolveSymbol` if the client can ask for it.
 */
export function workspaceSymbols(
  workspace: Workspace,
  links: Links,
  query: string,
  { canResolve }: { canResolve: boolean },
): WorkspaceSymbol[] {
  return search(workspace, query, { withJobs: true }).flatMap((match): WorkspaceSymbol[] => {
    if (match.job) {
      const { name, project, folder, file } = match.job;
      const location = { uri: links.uriOf(file), range: Range.create(0, 0, 0, 0) };
      return [{ name, kind: SymbolKind.Module, containerName: `${project}/${folder}`, location }];
    }
    const { entry, column } = match;
    const { name, namespace } = entry.dataset;
    const place = mainPlace(entry, column);
    if (!place) return [];
    const where = canResolve
      ? { location: { uri: links.uriOf(place.file) }, data: place }
      : { location: links.location(place) };
    if (column === undefined) return [{ name, kind: SymbolKind.Struct, containerName: namespace, ...where }];
    const containerName = withNamespace(name, namespace);
    return [{ name: `${shortName(entry.dataset)}.${column}`, kind: SymbolKind.Field, containerName, ...where }];
  });
}
