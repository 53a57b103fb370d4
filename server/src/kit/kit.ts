import { mkdir, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import { studioItems } from './items';
import routineSource from './OpenLineageUtil.java?raw';
import { sidecarPath, type Sidecar } from './sidecar';

const ARCHIVE = 'openlineage-kit.zip';

export interface KitResult {
  /** The archive's path. */
  archive: string;
  sidecarCount: number;
  /** Each a sentence. */
  warnings: string[];
}

/** Fixed, so that the same jobs give the same archive. */
const ARCHIVE_TIME = new Date(2020, 0, 1);

/** Writes the archive for Studio, and beside it the routine's source and the sidecars, to be deployed with the jobs. */
export async function writeKit(folder: string, sidecars: Map<string, Sidecar>): Promise<KitResult> {
  const files = new Map<string, [name: string, text: string]>();
  const warnings: string[] = [];
  for (const [job, sidecar] of sidecars) {
    const name = `sidecars/${sidecarPath(sidecar)}`;
    if (files.has(name.toLowerCase())) warnings.push(`${job} gets no sidecar: another job has the name ${name}.`);
    else files.set(name.toLowerCase(), [name, `${JSON.stringify(sidecar, undefined, 2)}\n`]);
  }
  const zip = new ZipFile();
  for (const [name, text] of [...Object.entries(studioItems()), ...files.values()]) {
    zip.addBuffer(Buffer.from(text), name, { mtime: ARCHIVE_TIME });
  }
  zip.end();
  await writeWhole(path.join(folder, ARCHIVE), await buffer(zip.outputStream));
  await writeWhole(path.join(folder, 'OpenLineageUtil.java'), routineSource);
  for (const [name, text] of files.values()) await writeWhole(path.join(folder, name), text);
  return { archive: path.join(folder, ARCHIVE), sidecarCount: files.size, warnings };
}

/** A job may be reading its sidecar just now. */
async function writeWhole(file: string, content: string | Buffer): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(`${file}.draft`, content);
  await rename(`${file}.draft`, file);
}
