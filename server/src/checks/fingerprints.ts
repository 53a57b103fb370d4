import { createHash } from 'node:crypto';
import { childOf, isWithin, nameOf, relativeTo } from '../model/paths';
import type { Problem } from '../model/problem';
import { isItemName, kindOfFolder, parseItemName, PROJECT_FILE } from '../workspace/files/folder-names';
import type { ProjectSummary, Workspace } from '../workspace/workspace';

/** What recognises a problem again after lines, versions and folders have changed. */
export interface Fingerprint {
  fingerprint: string;
  code: string;
  /** For whoever reviews a baseline: the project and the item or file. */
  where: string;
}

/** `paths` are those that were analysed. Users store the results: a change here needs a new baseline format. */
export function fingerprinter(workspace: Workspace, paths: string[]): (problem: Problem) => Fingerprint {
  const roots = paths.map((path) => workspace.fileOf(path));
  const projects = workspace.projects().toSorted((a, b) => b.root.length - a.root.length);
  // Without `talend.project` a project is named after its folder, which for a checkout may be anything.
  const stableName = ({ name, root }: ProjectSummary): string =>
    workspace.textOf(childOf(root, PROJECT_FILE)) === undefined && roots.some((each) => isWithin(each, root))
      ? '.'
      : name;
  const names = new Map(projects.map((project) => [project, stableName(project)]));

  return ({ code, cause, place: { file, start } }) => {
    const project = projects.find(({ root }) => isWithin(file, root));
    const owner = (project && names.get(project)) ?? '.';
    const base = project?.root ?? roots.find((root) => isWithin(file, root) && file !== root);
    const where = `${owner}/${itemOf(base === undefined ? nameOf(file) : relativeTo(base, file))}`;
    if (cause !== undefined) {
      // Its place is that of whichever job happens to come first.
      const portable = projects.reduce(
        (text, each) =>
          text
            .replaceAll(`${each.root} `, `${names.get(each)} `)
            .replaceAll(`unresolved.${each.name.toLowerCase()}.`, `unresolved.${names.get(each)}.`),
        cause,
      );
      return { fingerprint: digest(code, portable), code, where: owner };
    }
    const text = workspace.textOf(file) ?? '';
    const anchor = isItemName(file) ? settingAt(text, start) : keyAt(text, start);
    return { fingerprint: digest(code, where, anchor), code, where };
  };
}

/** Studio keeps labels unique among the items of a kind, so neither the version nor the folder is needed. */
function itemOf(path: string): string {
  const [top = ''] = path.split('/');
  const isItem = /_\d+\.\d+\.(?:item|properties)$/i.test(path);
  return isItem ? `${kindOfFolder(top) ? `${top}/` : ''}${parseItemName(nameOf(path)).label}` : path;
}

/** The component or context that holds the offset, and the name of the element there. */
function settingAt(text: string, offset: number): string {
  const tagAt = (start: number): string =>
    /^<(?:[^>"']|"[^"]*"|'[^']*')*/.exec(text.slice(start, start + 20_000))?.[0] ?? '';
  const nameIn = (tag: string): string => /\s(?:name|elementRef)\s*=\s*["']([^"']*)/.exec(tag)?.[1] ?? '';
  const start = text.lastIndexOf('<', offset);
  if (start < 0) return '';
  const owners = ['<node ', '<context ', ':ContextType '].map((opening) => text.lastIndexOf(opening, start));
  const [node = -1] = owners;
  const ownerAt = Math.max(...owners);
  if (ownerAt < 0) return nameIn(tagAt(start));
  const ownerTag = tagAt(text.lastIndexOf('<', ownerAt === node ? text.indexOf('UNIQUE_NAME', node) : ownerAt));
  const owner = ownerAt === node ? /\svalue\s*=\s*["']([^"']*)/.exec(ownerTag)?.[1] : nameIn(ownerTag);
  return `${owner} ${nameIn(tagAt(start))}`;
}

/** The start of the line, without the value, which may be a secret. */
function keyAt(text: string, offset: number): string {
  const lineStart = Math.max(text.lastIndexOf('\n', offset - 1), text.lastIndexOf('\r', offset - 1)) + 1;
  return /^[^=:\r\n]*/.exec(text.slice(lineStart, lineStart + 500))?.[0].trim() ?? '';
}

function digest(...parts: string[]): string {
  return createHash('sha256').update(parts.join('\n').normalize('NFC')).digest('hex').slice(0, 20);
}
