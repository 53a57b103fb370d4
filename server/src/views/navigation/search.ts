import { Range, SymbolKind, type WorkspaceSymbol } from 'vscode-languageserver';
import { columnKey } from '../../model/dataset';
import type { JobIdentity } from '../../model/job-lineage';
import { fullName, shortName, withNamespace } from '../../model/names';
import { aroundJob, NameSearch } from '../../model/search';
import type { Workspace } from '../../workspace/workspace';
import type { Links } from '../editor/links';
import { datasetsOf, mainPlace, type UsedDataset } from './dataset-uses';

export type NameMatch =
  { job: JobIdentity; entry?: undefined } | { job?: undefined; entry: UsedDataset; column?: string };

export const MAX_MATCHES = 100;

/** The best jobs, datasets and columns for what a user has typed so far. */
export function search(workspace: Workspace, query: string, { withJobs }: { withJobs: boolean }): NameMatch[] {
  const found = new NameSearch<NameMatch>(query, MAX_MATCHES);
  for (const job of withJobs ? workspace.projects().flatMap(({ jobs }) => jobs) : [])
    found.offer(job.name, aroundJob(job), () => ({ job }));
  const entries = [...datasetsOf(workspace).values()];
  for (const entry of entries) found.offer(shortName(entry.dataset), fullName(entry.dataset), () => ({ entry }));
  // There can be millions of columns, so only those that fit are checked for being named twice.
  const seen = new Set<string>();
  for (const entry of entries) {
    const once = (column: string): NameMatch | undefined => {
      const key = columnKey({ dataset: entry.dataset, column });
      if (seen.has(key)) return undefined;
      seen.add(key);
      return { entry, column };
    };
    const around = fullName(entry.dataset);
    for (const { used } of [...entry.writers, ...entry.readers]) found.offerColumns(around, used.columns, once);
  }
  return found.best();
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
