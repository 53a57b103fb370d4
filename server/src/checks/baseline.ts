import { readFileSync, statSync, writeFileSync } from 'node:fs';
import * as z from 'zod';
import { compareText } from '../model/text';
import { decode } from '../workspace/files/decode';
import type { Fingerprint } from './fingerprints';

const FORMAT_VERSION = 1;
const versioned = z.object({ formatVersion: z.number() });
const baseline = z.object({ problems: z.array(z.object({ fingerprint: z.string().min(1) })) });

/** The accepted fingerprints, each as often as it was accepted. Throws, with advice, if the file is no baseline. */
export function readBaseline(file: string): string[] {
  const renew = 'Write it with --update-baseline.';
  let data: unknown;
  try {
    data = JSON.parse(decode(readFileSync(file)));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const cause = code === 'ENOENT' ? 'does not exist' : code ? `cannot be read (${code})` : 'is not valid JSON';
    throw new Error(`The baseline "${file}" ${cause}. ${renew}`);
  }
  const version = versioned.safeParse(data).data?.formatVersion;
  if (version !== undefined && version > FORMAT_VERSION) {
    throw new Error(`The baseline "${file}" has format ${version}, from a newer talend-lineage. Upgrade this one.`);
  }
  const { data: parsed } = baseline.safeParse(data);
  if (version !== FORMAT_VERSION || !parsed)
    throw new Error(
      `"${file}" is not a baseline: it needs "formatVersion": 1 and a list of problems with fingerprints. ${renew}`,
    );
  return parsed.problems.map(({ fingerprint }) => fingerprint);
}

/** A slip in the path must not cost the user another file. A baseline with conflict markers may be written anew. */
export function refuseOtherFile(file: string): void {
  const text = statSync(file).isFile() ? decode(readFileSync(file)) : undefined;
  if (text?.trim() === '' || (text?.includes('"formatVersion"') && text.includes('"problems"'))) return;
  throw new Error(`"${file}" is not a baseline, so it is not replaced. Give another path, or delete it.`);
}

/** Sorted, with a problem on each line, so that a change to it is easy to review and to merge. */
export function writeBaseline(file: string, fingerprints: Fingerprint[]): void {
  const lines = fingerprints
    .map(({ where, code, fingerprint }) => `    ${JSON.stringify({ where, code, fingerprint })}`)
    .sort(compareText);
  const problems = lines.length > 0 ? `[\n${lines.join(',\n')}\n  ]` : '[]';
  try {
    writeFileSync(file, `{\n  "formatVersion": ${FORMAT_VERSION},\n  "problems": ${problems}\n}\n`);
  } catch (error) {
    throw new Error(`The baseline "${file}" cannot be written (${(error as NodeJS.ErrnoException).code}).`);
  }
}

/** Which fingerprints are new, and how many accepted ones are gone. A second problem like an accepted one is new. */
export function compareWithBaseline(accepted: string[], present: string[]): { isNew: boolean[]; goneCount: number } {
  const left = new Map<string, number>();
  for (const each of accepted) left.set(each, (left.get(each) ?? 0) + 1);
  const isNew = present.map((each) => {
    const count = left.get(each) ?? 0;
    left.set(each, count - 1);
    return count <= 0;
  });
  return { isNew, goneCount: accepted.length - isNew.filter((each) => !each).length };
}
