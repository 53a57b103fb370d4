import { closeSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';

/** The file appears whole or not at all. */
export function writeWhole(file: string, ...parts: (string | Buffer)[]): void {
  const draft = `${file}.${process.pid}.talend-lineage-draft`;
  const descriptor = openSync(draft, 'w');
  try {
    try {
      for (const part of parts) writeFileSync(descriptor, part);
    } finally {
      closeSync(descriptor);
    }
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
