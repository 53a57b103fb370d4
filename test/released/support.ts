import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { EXAMPLE } from '../cli/run';
import { temporaryFolder } from '../support/temporary-folder';

export const RELEASE = path.join(__dirname, 'c5d294c');

/** A folder with the example's project, beside a copy of what this folder of the release holds. */
export function projectWithStored(part = '.'): string {
  const folder = temporaryFolder();
  cpSync(path.join(EXAMPLE, 'RETAIL_DW'), path.join(folder, 'RETAIL_DW'), { recursive: true });
  cpSync(path.join(RELEASE, part), folder, { recursive: true });
  return folder;
}

export function readJson(...parts: string[]) {
  return JSON.parse(readFileSync(path.join(...parts), 'utf8'));
}

/** In the order of their files' names. */
export function storedEvents(folder: string) {
  const names = readdirSync(path.join(RELEASE, folder)).filter((name) => name !== 'export-summary.json');
  return names.sort().map((name) => readJson(RELEASE, folder, name));
}

export function replaceIn(file: string, replacements: Record<string, string>): void {
  const replace = (text: string, [from, to]: [string, string]) => text.replaceAll(from, to);
  writeFileSync(file, Object.entries(replacements).reduce(replace, readFileSync(file, 'utf8')));
}
