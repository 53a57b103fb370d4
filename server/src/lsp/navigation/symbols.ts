import { Range, SymbolKind, type WorkspaceSymbol } from 'vscode-languageserver';
import type { Place } from '../../model/place';
import type { Workspace } from '../../workspace/workspace';
import type { Links } from '../links';
import { uriOf } from '../uris';
import { shortName, withNamespace } from '../wording';
import { mainPlace } from './dataset-uses';
import { search } from './search';

/**
 * Jobs, datasets and columns, from what is indexed so far.
 * Finding a line means reading a file, so that is left to `resolveSymbol` if the client can ask for it.
 */
export function workspaceSymbols(
  workspace: Workspace,
  links: Links,
  query: string,
  canResolve: boolean,
): WorkspaceSymbol[] {
  return search(workspace, query, { withJobs: true }).flatMap((match): WorkspaceSymbol[] => {
    if (match.job) {
      const { name, project, folder, file } = match.job;
      const location = { uri: uriOf(file), range: Range.create(0, 0, 0, 0) };
      return [{ name, kind: SymbolKind.Module, containerName: `${project}/${folder}`, location }];
    }
    const { entry, column } = match;
    const { name, namespace } = entry.dataset;
    const place = mainPlace(entry, column);
    if (!place) return [];
    const where = canResolve
      ? { location: { uri: uriOf(place.file) }, data: place }
      : { location: links.location(place) };
    if (column === undefined) return [{ name, kind: SymbolKind.Struct, containerName: namespace, ...where }];
    const containerName = withNamespace(name, namespace);
    return [{ name: `${shortName(entry.dataset)}.${column}`, kind: SymbolKind.Field, containerName, ...where }];
  });
}

export function resolveSymbol(links: Links, symbol: WorkspaceSymbol): WorkspaceSymbol {
  return symbol.data ? { ...symbol, location: links.location(symbol.data as Place) } : symbol;
}
