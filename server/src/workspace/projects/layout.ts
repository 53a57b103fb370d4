import { childOf, isWithin, nameOf, relativeTo } from '../../model/paths';
import { compareText } from '../../model/text';
import type { ItemKind } from '../../talend/scan-item';
import { findName, type FileTree, type Folder } from '../files/file-tree';
import {
  isArchiveName,
  isItemName,
  isResourceFolder,
  isSkippedFolder,
  kindOfFolder,
  PROJECT_FILE,
  showsProject,
} from '../files/folder-names';

/** A project as the names of its files show it. */
export interface ProjectLayout {
  root: string;
  projectFile?: string;
  /** No project at all: items that lie in a root or an archive with no `process` folder around them. */
  isLoose: boolean;
  /** It lies where Studio puts the sources of a built job. */
  isBuilt: boolean;
  /** The project that it lies in. */
  enclosing?: string;
  /** Sorted by file. */
  items: ItemFiles[];
  /** `.properties` files in job folders that have no `.item`. */
  orphans: string[];
  routines: ItemFiles[];
}

export interface ItemFiles {
  file: string;
  properties?: string;
  /** What its folder is for. Undefined outside `process`, `joblets` and `context`. */
  expected?: ItemKind;
}

interface Position {
  area: string;
  project: ProjectLayout;
  holds?: ItemKind | 'routine';
}

/** Finds the projects without reading a file. They are sorted by root. */
export function findProjects(tree: FileTree): Map<string, ProjectLayout> {
  const projects: ProjectLayout[] = [];

  function begin(folder: Folder, area: string, isLoose: boolean, outer?: ProjectLayout): Position {
    const marker = findName(folder.files, PROJECT_FILE);
    const project: ProjectLayout = {
      root: folder.path,
      projectFile: marker && childOf(folder.path, marker),
      isLoose,
      isBuilt: /(?:^|\/)(?:items\/[^/]+$|poms\/|target\/)/i.test(relativeTo(area, folder.path)),
      enclosing: outer?.isLoose ? outer.enclosing : outer?.root,
      items: [],
      orphans: [],
      routines: [],
    };
    projects.push(project);
    return { area, project };
  }

  function visit(folder: Folder, area: string, outer?: Position, only?: Set<string>): void {
    const children = [...folder.folders].filter(([name]) => !only || only.has(name));
    const isTop = !outer || (folder.isInArchive && isArchiveName(folder.path));
    const isProject =
      [...folder.files.keys()].some((name) => name.toLowerCase() === PROJECT_FILE) ||
      ((isTop || !outer.holds) && children.some(([name]) => showsProject(name)));
    const position = isTop || isProject ? begin(folder, area, !isProject, outer?.project) : outer;
    addItems(folder, position, only);
    for (const [name, child] of children) {
      const isSkipped = isSkippedFolder(name, { isProject, holdsItems: position.holds !== undefined });
      if (isSkipped && !tree.scope.roots.some((root) => isWithin(root, child.path))) continue;
      visit(child, area, { ...position, holds: holdingsOf(child, position, isProject) });
    }
  }

  for (const { folder, only } of tree.scope.projectAreas) {
    const top = tree.folder(folder);
    if (top) visit(top, folder, undefined, only);
  }
  for (const { items, orphans, routines } of projects) {
    for (const list of [items, routines]) list.sort((a, b) => compareText(a.file, b.file));
    orphans.sort();
  }
  const real = projects.filter((project) => project.projectFile ?? project.items.length + project.orphans.length > 0);
  return new Map(real.sort((a, b) => compareText(a.root, b.root)).map((project) => [project.root, project]));
}

function holdingsOf(folder: Folder, parent: Position, isInProjectRoot: boolean): Position['holds'] {
  const name = nameOf(folder.path);
  if (isInProjectRoot) return kindOfFolder(name) ?? (isResourceFolder(name) ? 'other' : undefined);
  if (parent.holds !== 'other' && parent.holds !== 'routine') return parent.holds;
  // `system` holds Talend's own routines, which the analysis knows by name.
  const path = relativeTo(parent.project.root, folder.path);
  return /^code\/routines(?:jar)?(?!\/system(?:\/|$))(?:\/|$)/i.test(path) ? 'routine' : 'other';
}

function addItems(folder: Folder, { project, holds }: Position, only?: Set<string>): void {
  if (holds === 'other') return;
  const names = [...folder.files.keys()].filter((name) => !only || only.has(name)).sort();
  const stemOf = (name: string): string => name.slice(0, name.lastIndexOf('.')).toLowerCase();
  const sidecars = new Map(names.filter((name) => /\.properties$/i.test(name)).map((name) => [stemOf(name), name]));
  const unclaimed = new Set(sidecars.values());
  for (const name of names.filter(isItemName)) {
    const exact = `${name.slice(0, -'item'.length)}properties`;
    const sidecar = folder.files.has(exact) ? exact : sidecars.get(stemOf(name));
    unclaimed.delete(sidecar ?? '');
    const [file, properties] = [childOf(folder.path, name), sidecar && childOf(folder.path, sidecar)];
    if (holds === 'routine') project.routines.push({ file, properties });
    else project.items.push({ file, properties, expected: holds });
  }
  if (holds === 'job') for (const name of unclaimed) project.orphans.push(childOf(folder.path, name));
}
