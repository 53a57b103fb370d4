import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { contributes, icon, name, version } from '../../package.json';
import { openArchive } from '../../server/src/workspace/files/archive';
import { EXAMPLE, readExport, ROOT } from '../cli/run';

const REAL_PROJECT = path.join(ROOT, '../shared/corpus/SEDISH__ETL');
const folder = mkdtempSync(path.join(tmpdir(), 'talend-lineage release é-'));
const [vsix, tarball] = ['vsix', 'tgz'].map((ending) => path.join(folder, `${name}-${version}.${ending}`));

async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  // Nothing may come from the checkout, whose tools `npm run` puts on the path.
  const PATH = process.env.PATH!.split(path.delimiter).filter((each) => !each.startsWith(ROOT));
  const env = { ...process.env, PATH: PATH.join(path.delimiter), npm_config_local_prefix: undefined };
  return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 28 })).stdout;
}

const npm = (cwd: string, ...args: string[]) => run(cwd, process.execPath, process.env.npm_execpath!, ...args);

/** The checkout as it is now, committed to a repository of its own. */
async function gitUrl(): Promise<string> {
  const clone = path.join(folder, 'repository');
  const files = (await run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split('\0');
  for (const file of files.filter((each) => each && existsSync(path.join(ROOT, each)))) {
    cpSync(path.join(ROOT, file), path.join(clone, file));
  }
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '-m', 'Release']]) await run(clone, 'git', ...args);
  return `git+${pathToFileURL(clone).href}`;
}

async function expectNothingOfThisMachine(files: Map<string, Buffer>): Promise<void> {
  const registry = new URL((await npm(ROOT, 'config', 'get', 'registry')).trim()).host;
  const traces = [registry, `${ROOT}${path.sep}`, folder];
  const found = [...files].flatMap(([file, bytes]) => (traces.some((trace) => bytes.includes(trace)) ? [file] : []));
  expect(found).toEqual([]);
}

beforeAll(() => npm(ROOT, 'run', 'package', '--', folder));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('the .vsix is small, and holds what its manifest names', async () => {
  expect(statSync(vsix!).size).toBeLessThan(4_000_000);
  const { entries } = await openArchive(vsix!, true);
  const files = new Map([...entries].map(([entry, read]) => [entry.replace(/^extension\//, ''), read()]));
  const media = contributes.walkthroughs.flatMap(({ steps }) =>
    steps.map(({ media }) => media.markdown ?? media.image),
  );
  const built = readdirSync(path.join(ROOT, 'dist')).flatMap((file) =>
    /\.tmp$|^library|^types$/.test(file) ? [] : `dist/${file}`,
  );
  expect([icon, 'LICENSE.txt', ...media, ...built].filter((file) => !files.has(file!))).toEqual([]);
  expect(String(files.get('readme.md'))).toMatch(/^# talend-lineage(?![^]*\]\(docs\/)/);

  const notices = String(files.get('dist/THIRD-PARTY-NOTICES.txt'));
  expect(notices).toMatch(/^tree-sitter-java .*\nIn tree-sitter-java\.wasm\n[^=]*Permission is hereby granted/m);
  expect(notices).toMatch(/^vscode-languageclient .*\nIn extension\.js$/m);
  expect(notices).not.toMatch(/^vitest /m);
  await expectNothingOfThisMachine(files);
});

test('the lock file names no registry', () =>
  expectNothingOfThisMachine(new Map([['lock', readFileSync(path.join(ROOT, 'package-lock.json'))]])));

describe.each([
  ['tarball', async () => tarball!],
  ['git URL', gitUrl],
])('installed from the %s', (source, locate) => {
  const prefix = path.join(folder, source);
  const isWindows = process.platform === 'win32';
  const installed = path.join(prefix, isWindows ? '' : 'lib', 'node_modules', name);
  const command = (...args: string[]) =>
    isWindows
      ? run(folder, process.execPath, path.join(installed, 'dist/cli.js'), ...args)
      : run(folder, path.join(prefix, 'bin', name), ...args);

  async function exported(project: string) {
    const out = mkdtempSync(path.join(folder, 'events-'));
    await command('export', project, '--out', out);
    const { completed } = readExport(out);
    const outputs = completed.flatMap((event) => event.outputs ?? []);
    return { jobs: completed.length, traced: outputs.filter(({ facets }) => facets?.columnLineage).length };
  }

  beforeAll(async () => void (await npm(folder, 'install', '--global', '--prefix', prefix, await locate())));

  test('is the command line and the library alone', async () => {
    const files = readdirSync(installed, { recursive: true, encoding: 'utf8' }).filter((file) =>
      statSync(path.join(installed, file)).isFile(),
    );
    expect(readdirSync(installed).sort()).toEqual(['LICENSE', 'README.md', 'dist', 'docs', 'package.json', 'schemas']);
    expect(files).toContain(path.join('dist', 'THIRD-PARTY-NOTICES.txt'));
    expect(files).not.toContain(path.join('dist', 'extension.js'));
    await expectNothingOfThisMachine(new Map(files.map((file) => [file, readFileSync(path.join(installed, file))])));
  });

  test('exports the example', async () => {
    const { jobs, traced } = await exported(EXAMPLE);
    expect(jobs).toBe(5);
    expect(traced).toBeGreaterThanOrEqual(4);
  });

  test.runIf(existsSync(REAL_PROJECT))('exports a real project', async () => {
    const { jobs, traced } = await exported(REAL_PROJECT);
    expect(Math.min(jobs, traced)).toBeGreaterThan(5);
  });

  test('is a library, with types, as the manual shows it', async () => {
    const script = path.join(path.dirname(path.dirname(installed)), 'sources.mts');
    cpSync(path.join(EXAMPLE, 'sources.mjs'), script.replace(/mts$/, 'mjs'));
    const printed = await run(
      folder,
      process.execPath,
      script.replace(/mts$/, 'mjs'),
      EXAMPLE,
      'fact_sales',
      'quantity',
    );
    expect(printed).toContain('order_lines.quantity');
    writeFileSync(
      script,
      "import { openLineage } from 'talend-lineage';\nconst done: number = (await openLineage([]).trace({ direction: 'upstream' })).complete;",
    );
    const tsc = [
      path.join(ROOT, 'node_modules/typescript/bin/tsc'),
      '--noEmit',
      '--strict',
      '--module',
      'nodenext',
      script,
    ];
    const errors = await run(folder, process.execPath, ...tsc).catch(({ stdout }) => stdout);
    expect(errors.trim().split('\n')).toEqual([
      expect.stringContaining("'boolean' is not assignable to type 'number'"),
    ]);
  });

  test('has the files that other commands read from beside the bundle', async () => {
    const { runs } = JSON.parse(await command('check', EXAMPLE, '--format', 'sarif').catch(({ stdout }) => stdout));
    expect(runs[0].tool.driver.rules[0].help.text).toBeTruthy();
    const report = path.join(prefix, 'report.html');
    await command('report', EXAMPLE, '--out', report);
    expect(readFileSync(report, 'utf8')).toContain('fact_sales');
  });
});
