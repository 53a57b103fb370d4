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
  writeFileSync(page, standingAlone(readFileSync(path.join(root, 'README.md'), 'utf8')));
  await createVSIX({
    cwd: root,
    packagePath,
    readmePath: PAGE,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
}

/** An extension's page cannot reach the files beside it, and no public repository holds them. */
function standingAlone(readme: string): string {
  return readme
    .replace(/(!\[[^\]]*\])\(([^):]+\.png)\)/g, (_, label: string, image: string) => {
      return `${label}(data:image/png;base64,${readFileSync(path.join(root, image), 'base64')})`;
    })
    .replace(/(?<!!)\[([^\]]*)\]\([^#):][^):]*\)/g, '$1');
}
