import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { name, version } from '../../package.json';
import { writeVsix } from './vsix';

const root = path.resolve(__dirname, '../..');

/** Writes the .vsix and the npm tarball, from what was last built, to the folder given or else the root. */
async function main(): Promise<void> {
  const npm = process.env.npm_execpath;
  if (!npm) throw new Error('Run this with "npm run package".');
  const folder = path.resolve(process.argv[2] ?? root);
  mkdirSync(folder, { recursive: true });
  await writeVsix(path.join(folder, `${name}-${version}.vsix`));
  // On Windows `npm` is a batch file, which would need a shell.
  execFileSync(process.execPath, [npm, 'pack', '--ignore-scripts', '--pack-destination', folder], {
    cwd: root,
    stdio: 'inherit',
  });
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
