import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { RunEvent } from '../../server/src/model/event';

/** Every version of every job, sorted by path. */
export function jobFiles(root: string): string[] {
  return filesIn(root)
    .filter((name) => /(?:^|[\\/])process\w*[\\/].*\.item$/.test(name))
    .map((name) => path.join(root, name));
}

/** Each copy's projects get labels of their own, or identical jobs would collapse into one. */
export function copyProjects(root: string, target: string, copies: number): string {
  const names = filesIn(root).filter((name) => !name.endsWith('.zip'));
  for (let copy = 0; copy < copies; copy++) {
    for (const name of names) {
      const to = path.join(target, renamed(root, name, copy));
      const from = path.join(root, name);
      mkdirSync(path.dirname(to), { recursive: true });
      if (path.basename(name) !== 'talend.project') copyFileSync(from, to);
      else writeFileSync(to, readFileSync(from, 'utf8').replace(/(technicalLabel="[^"]*)/g, `$1_${copy}`));
    }
  }
  return target;
}

/** A column from the middle of an export, as the arguments of `trace`. */
export function someOutput(folder: string): string[] {
  const events = filesIn(folder).map(
    (name) => JSON.parse(readFileSync(path.join(folder, name), 'utf8')) as Partial<RunEvent>,
  );
  const columns = events.flatMap(({ outputs = [] }) =>
    outputs.flatMap(({ namespace, name, facets }) => {
      const [field] = Object.keys(facets.columnLineage?.fields ?? {});
      return field ? [[`${namespace} ${name}`, field]] : [];
    }),
  );
  return columns[Math.floor(columns.length / 2)] ?? [];
}

/** A project without talend.project is labelled by its folder, so the top folders are renamed too. */
function renamed(root: string, name: string, copy: number): string {
  const isProject = existsSync(path.join(root, 'process'));
  const [top, ...rest] = (isProject ? path.join(path.basename(root), name) : name).split(path.sep);
  return path.join(`${top}_${copy}`, ...rest);
}

function filesIn(root: string): string[] {
  return readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(root, path.join(entry.parentPath, entry.name)))
    .sort();
}
