import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Metafile } from 'esbuild';

/** For each built file, the files that went into it, by their paths from the root. */
export type Ingredients = Map<string, string[]>;

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
}

const RULE = '='.repeat(80);

/** The licence of every package that has code in a built file. */
export function thirdPartyNotices(root: string, ingredients: Ingredients): string {
  const usersByFolder = new Map<string, Set<string>>();
  for (const [output, inputs] of ingredients) {
    for (const input of inputs) {
      const folder = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0];
      if (folder) usersByFolder.set(folder, (usersByFolder.get(folder) ?? new Set<string>()).add(output));
    }
  }
  const notices = [...usersByFolder].map(([folder, users]) => noticeOf(path.join(root, folder), [...users].sort()));
  const introduction = 'talend-lineage includes the following software. Each part is under its own licence.';
  return `${[introduction, ...[...new Set(notices)].sort()].join(`\n\n${RULE}\n`)}\n`;
}

/** Leaves out what esbuild read and then shook off. */
export function bundledInputs({ outputs }: Metafile): string[] {
  return Object.values(outputs).flatMap(({ inputs }) =>
    Object.entries(inputs).flatMap(([input, { bytesInOutput }]) => (bytesInOutput > 0 ? [input] : [])),
  );
}

function noticeOf(folder: string, users: string[]): string {
  const read = (name: string): string => readFileSync(path.join(folder, name), 'utf8').replaceAll('\r', '').trim();
  const { name, version, license, author } = JSON.parse(read('package.json')) as Manifest;
  const texts = readdirSync(folder)
    .filter((file) => /^(?:licen[cs]e|copying|notice|third-?party-?notices)\b/i.test(file))
    .sort()
    .map(read);
  if (texts.length === 0) {
    if (!license) throw new Error(`${name} states no licence, so it cannot be shipped.`);
    const holder = typeof author === 'string' ? author : author?.name;
    texts.push(`The package has no licence file. Its manifest states ${license}${holder ? `, by ${holder}` : ''}.`);
  }
  return [`${name} ${version} (${license ?? 'see below'})\nIn ${users.join(', ')}`, ...texts].join('\n\n');
}
