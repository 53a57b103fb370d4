import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';

const root = path.resolve(__dirname, '../..');
/** .vscodeignore lets this in, and vsce then stores it as the extension's README. */
const PAGE = 'out/extension-page.md';

/** Packages the extension as it was last built. */
export async function writeVsix(packagePath: string): Promise<void> {
  const page = path.join(root, PAGE);
  mkdirSync(path.dirname(page), { recursive: true });
  const readme = readFileSync(path.join(root, 'README.md'), 'utf8');
  const baseUrl = process.env.README_BASE_URL;
  writeFileSync(page, baseUrl ? readme : standingAlone(readme));
  await createVSIX({
    cwd: root,
    packagePath,
    readmePath: PAGE,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: !!baseUrl,
    baseContentUrl: baseUrl,
    baseImagesUrl: baseUrl,
  });
}

/**
 * An extension's page takes images and links from the web only, not from the files beside it or from `data:`. Where
 * no address serves ours, they would show as broken.
 */
function standingAlone(readme: string): string {
  return readme.replace(/!\[[^\]]*\]\([^):]+\)/g, '').replace(/\[([^\]]*)\]\([^#):][^):]*\)/g, '$1');
}
