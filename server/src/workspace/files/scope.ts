import { readdirSync, statSync, type Dirent } from 'node:fs';
import { childOf, commonFolder, isWithin, nameOf, parentOf, upwardsFrom } from '../../model/paths';
import type { WorkspaceOptions } from '../workspace';
import { fileFrom, normalisePath } from './disk';
import {
  CONFIGURATION_FILE,
  isArchiveName,
  isItemName,
  isResourceFolder,
  kindOfFolder,
  PROJECT_FILE,
  SETTINGS_FILES,
  showsProject,
} from './folder-names';

/** Everything that may be read. It follows from the user's options alone, never from a job or a configuration. */
export interface Scope {
  /** The one absolute path, of the folder that holds the workspace. The others lead from there. */
  base: string;
  /** Only the jobs in these are listed. */
  roots: string[];
  /** The archives among them that lie outside every folder, and the folder whose configuration they take. */
  guests?: { archives: string[]; host: string };
  contextFolders: string[];
  definitions: string[];
  configFile?: string;
  /** Where projects are looked for: the roots, widened to the projects that they lie in. */
  projectAreas: Area[];
  /** Those, the context folders, the definitions and the configuration file. None lies inside another. */
  areas: Area[];
  /** What the user named, which may be a symbolic link or lie in a folder that is otherwise skipped. */
  named: string[];
}

export interface Area {
  folder: string;
  /** Set when only these names in the folder belong to it. */
  only?: Set<string>;
}

/** A whole folder, or one name in a folder. */
interface Part {
  folder: string;
  name?: string;
}

export function resolveScope(options: WorkspaceOptions): Scope {
  const roots = options.roots.map((root) => normalisePath(root));
  const contextFolders = (options.contextFolders ?? []).map((folder) => normalisePath(folder));
  const configFile = options.configFile ? normalisePath(options.configFile) : undefined;
  const definitions = (options.definitions ?? []).map((path) => normalisePath(path));
  const archives = (options.archives ?? [])
    .map((archive) => normalisePath(archive))
    .filter((archive) => !roots.some((root) => root !== archive && isWithin(archive, root)));
  // In a window without a folder, their configuration lies beside the first.
  const host = archives[0] && (roots.find(isFolderOnDisk) ?? parentOf(archives[0]));
  const projectParts = [...roots.flatMap(partsOfRoot), ...(host ? [{ folder: host, name: CONFIGURATION_FILE }] : [])];
  const otherParts = [...contextFolders.map((folder) => ({ folder })), ...(configFile ? [partOf(configFile)] : [])];
  otherParts.push(...definitions.map((path) => (isFolderOnDisk(path) ? { folder: path } : partOf(path))));
  const [projectAreas, areas] = [toAreas(projectParts), toAreas([...projectParts, ...otherParts])];
  const base = baseOf(projectAreas, areas);
  const fileOf = (path: string): string => fileFrom(base, path);
  const fromBase = (area: Area): Area => ({ ...area, folder: fileOf(area.folder) });
  return {
    base,
    roots: roots.map(fileOf),
    guests: host === undefined ? undefined : { archives: archives.map(fileOf), host: fileOf(host) },
    contextFolders: contextFolders.map(fileOf),
    definitions: definitions.map(fileOf),
    configFile: configFile && fileOf(configFile),
    projectAreas: projectAreas.map(fromBase),
    areas: areas.map(fromBase),
    named: [...roots, ...contextFolders, ...definitions, ...(configFile ? [configFile] : [])].map(fileOf),
  };
}

/** Above the projects, whose folders' names matter, and above any area around them. Blank if they share no drive. */
function baseOf(projectAreas: Area[], areas: Area[]): string {
  const folders = projectAreas.map(({ folder }) => folder);
  const shared = folders.reduce(commonFolder, folders[0] ?? '');
  const around = areas.map(({ folder }) => folder).filter((folder) => isWithin(shared, folder));
  return shared && parentOf(around.reduce(commonFolder, shared));
}

export function isListed(scope: Scope, file: string): boolean {
  return scope.roots.some((root) => isWithin(file, root));
}

function partsOfRoot(root: string): Part[] {
  const isFolder = isFolderOnDisk(root) ?? !(isItemName(root) || isArchiveName(root));
  const own = isFolder ? { folder: root } : partOf(root);
  if (isFolder ? hasProjectFile(root) : !isItemName(root)) return [own];

  const candidates = [...upwardsFrom(root)].filter((path) => kindOfFolder(nameOf(path))).map(parentOf);
  const marked = candidates.find(hasProjectFile);
  if (marked) return [own, { folder: marked }];

  // Without `talend.project`, the folder above `process` may be anything, so only Talend's own names are taken from it.
  const [unmarked] = candidates;
  if (unmarked && (!isFolder || holdsLooseItems(root))) {
    return [own, ...partsIn(unmarked, (name) => !!kindOfFolder(name) || isResourceFolder(name))];
  }
  const properties = nameOf(root).replace(/item$/i, 'properties').toLowerCase();
  return isFolder ? [own] : [own, ...partsIn(own.folder, (name) => name === properties)];
}

function partsIn(folder: string, isWanted: (name: string) => boolean): Part[] {
  return entriesOf(folder)
    .filter(({ name }) => isWanted(name.toLowerCase()) || SETTINGS_FILES.includes(name.toLowerCase()))
    .map(({ name }) => ({ folder, name }));
}

function partOf(file: string): Part {
  return { folder: parentOf(file), name: nameOf(file) };
}

function toAreas(parts: Part[]): Area[] {
  const pathOf = ({ folder, name }: Part): string => (name === undefined ? folder : childOf(folder, name));
  const paths = new Set(parts.map(pathOf));
  const named = new Set(parts.filter((part) => part.name !== undefined).map(pathOf));
  const areas = new Map<string, Area>();
  for (const part of parts) {
    const path = pathOf(part);
    if ([...upwardsFrom(path)].slice(1).some((above) => paths.has(above))) continue;
    if (part.name !== undefined) {
      areas.set(part.folder, { folder: part.folder, only: new Set(areas.get(part.folder)?.only).add(part.name) });
    } else if (!named.has(path)) {
      areas.set(path, { folder: path });
    }
  }
  return [...areas.values()];
}

/** Tells a folder of jobs from a folder of projects that happens to lie below one called `process`. */
function holdsLooseItems(folder: string, depth = 0): boolean {
  const entries = entriesOf(folder);
  if (entries.some(({ name }) => isItemName(name))) return true;
  if (depth > 8 || entries.some(({ name }) => name.toLowerCase() === PROJECT_FILE || showsProject(name))) return false;
  return entries.some((entry) => entry.isDirectory() && holdsLooseItems(childOf(folder, entry.name), depth + 1));
}

function hasProjectFile(folder: string): boolean {
  return entriesOf(folder).some(({ name }) => name.toLowerCase() === PROJECT_FILE);
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function isFolderOnDisk(path: string): boolean | undefined {
  try {
    return statSync(path).isDirectory();
  } catch {
    return undefined;
  }
}
