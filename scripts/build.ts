import { execFileSync } from 'node:child_process';
import { chmod, copyFile, mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { build, type BuildOptions } from 'esbuild';
import { bundledInputs, thirdPartyNotices, type Ingredients } from './release/notices';

const root = path.resolve(__dirname, '..');
const dist = path.join(root, 'dist');

/** The Java parser looks for these beside the bundle. */
const WASM_FILES = ['web-tree-sitter/web-tree-sitter.wasm', 'tree-sitter-java/tree-sitter-java.wasm'];

/** For a page. A style sheet that the entry imports is written beside it, under the same name. */
const BROWSER: BuildOptions = { platform: 'browser', format: 'iife', target: 'es2022' };

const ingredients: Ingredients = new Map(WASM_FILES.map((file) => [path.basename(file), [`node_modules/${file}`]]));

async function main(): Promise<void> {
  await mkdir(dist, { recursive: true });
  await Promise.all(WASM_FILES.map(copyWasm));
  // The extension starts its server as `cli.js lsp`, and the index its workers from `cli.js` too, so the analysis is bundled once.
  await bundle('server/src/cli/main.ts', 'cli.js', { banner: { js: '#!/usr/bin/env node' } });
  await chmod(path.join(dist, 'cli.js'), 0o755);
  await bundle('server/src/api/library.ts', 'library.js');
  await bundle('client/src/extension.ts', 'extension.js');
  await bundle('server/src/views/picture/in-page.ts', 'pictures.js', { ...BROWSER, globalName: 'talendLineage' });
  await bundle('client/src/graph/renderer/webview.ts', 'graph-webview.js', BROWSER);
  await bundle('client/src/report/main.ts', 'report.js', BROWSER);
  await bundle('client/src/report/document.css', 'document.css', BROWSER);
  const tsc = require.resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '-p', 'server/tsconfig.library.json'], { cwd: root, stdio: 'inherit' });
  // Whatever an older build left would be packaged too.
  const isBuilt = (name: string): boolean =>
    /^types$|^THIRD|\.tmp$/.test(name) || ingredients.has(name) || ingredients.has(name.replace(/css$/, 'js'));
  for (const name of await readdir(dist)) if (!isBuilt(name)) await rm(path.join(dist, name));
  const notices = thirdPartyNotices(root, ingredients);
  await replace(path.join(dist, 'THIRD-PARTY-NOTICES.txt'), (draft) => writeFile(draft, notices));
}

async function bundle(entry: string, name: string, options: BuildOptions = {}): Promise<void> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    outfile: path.join(dist, name),
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    external: ['vscode'],
    loader: { '.java': 'text' },
    logLevel: 'warning',
    // Starts sooner. Names stay and lines stay short, so stack traces and profiles can still be read.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    ...options,
    write: false,
    metafile: true,
  });
  ingredients.set(name, bundledInputs(metafile));
  for (const { path: file, text } of outputFiles)
    await replace(file, (draft) => writeFile(draft, name === 'cli.js' ? asAscii(text) : text));
}

/** esbuild leaves regular expressions as they are, and one `›` has each thread hold the script in twice the bytes. */
function asAscii(script: string): string {
  return script.replace(
    /[\u0080-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function copyWasm(file: string): Promise<void> {
  const source = path.join(root, 'node_modules', file);
  return replace(path.join(dist, path.basename(file)), (draft) => copyFile(source, draft));
}

/** An editor or a test that starts during a build must not load half a file. */
async function replace(file: string, write: (draft: string) => Promise<void>): Promise<void> {
  const draft = `${file}.${process.pid}.tmp`;
  await write(draft);
  await rename(draft, file);
}

main().catch((error: unknown) => {
  // esbuild has already printed its own errors.
  if (!(error instanceof Error && 'errors' in error)) console.error(error);
  process.exitCode = 1;
});
