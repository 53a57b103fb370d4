import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import type { KitResult } from '../model/requests';
import { writeWhole } from '../workspace/files/write-whole';
import routineSource from './OpenLineageUtil.java?raw';
import { studioItems } from './items';
import { textOf, type PlacedSidecar } from './sidecar';

const ARCHIVE = 'openlineage-kit.zip';

/** Fixed, so that the same jobs give the same archive. */
const ARCHIVE_TIME = new Date(2020, 0, 1);

/** Writes the archive for Studio, and beside it the routine's source and the sidecars, to be deployed with the jobs. */
export async function writeKit(
  folder: string,
  sidecars: Map<string, PlacedSidecar>,
  pathOf: (file: string) => string,
): Promise<KitResult> {
  const files: [name: string, text: string][] = [];
  const warnings: string[] = [];
  for (const [job, { name, namesake, sidecar }] of sidecars) {
    const own = path.posix.join('sidecars', namesake?.folder ?? '');
    files.push([`${own}/${name}`, textOf(sidecar)]);
    if (!namesake) continue;
    warnings.push(
      `${pathOf(job)} has the project and name of ${pathOf(namesake.of)}. Set its ol_sidecar_folder to ${own}, or it reports that job's lineage.`,
    );
  }
  const zip = new ZipFile();
  for (const [name, text] of [...Object.entries(studioItems()), ...files]) {
    zip.addBuffer(Buffer.from(text), name, { mtime: ARCHIVE_TIME });
  }
  zip.end();
  const others = { [ARCHIVE]: await buffer(zip.outputStream), 'OpenLineageUtil.java': routineSource };
  for (const [name, content] of [...Object.entries(others), ...files]) {
    await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
    // A job may be reading its sidecar just now.
    writeWhole(path.join(folder, name), content);
  }
  return { archive: path.join(folder, ARCHIVE), sidecarCount: files.length, warnings };
}
