import { appendFileSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { copyProjects, jobFiles, someOutput } from './corpus';
import { measureEditor } from './editor';
import { measureShapes } from './shapes';
import { CLI, measureNode, type Usage } from './usage';

const PARTS = ['commands', 'kit', 'editor', 'copies', 'shapes'];

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { copies: { type: 'string', default: '10' }, only: { type: 'string', default: PARTS.join() } },
  });
  const [copies, parts] = [Number(values.copies), values.only.split(',')];
  if (!positionals[0] || !Number.isInteger(copies))
    throw new Error(`Usage: npm run bench -- PATH [--copies N] [--only ${PARTS.join()}]`);
  const root = path.resolve(positionals[0]);
  const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'talend-lineage-bench-')));
  // Each part starts with an empty cache.
  const startPart = (name: string): boolean => {
    process.env.XDG_CACHE_HOME = path.join(scratch, `cache-${name}`);
    return parts.includes(name);
  };
  try {
    const files = jobFiles(root);
    if (files.length === 0) throw new Error(`${root} holds no job files.`);
    console.log(
      `${files.length} job files; Node ${process.version}; ${cpus().length} cores, ${cpus()[0]?.model ?? ''}\n`,
    );
    if (startPart('commands')) await measureCommands(copyProjects(root, path.join(scratch, 'one'), 1), scratch);
    if (startPart('kit')) await measureKit(root, scratch);
    if (startPart('editor')) await measureEditor(CLI, root, files, print);
    if (startPart('copies') && copies > 1) {
      const estate = copyProjects(root, path.join(scratch, 'estate'), copies);
      print(
        `${copies} copies: cold export`,
        describe(await measureNode([CLI, 'export', estate, '--out', 'many'], scratch)),
      );
      print(`${copies} copies: second check`, describe(await measureNode([CLI, 'check', estate], scratch)));
      startPart('copies in the editor');
      if (parts.includes('editor'))
        await measureEditor(
          CLI,
          estate,
          jobFiles(estate),
          (name, result) => print(`${copies} copies: ${name}`, result),
          0,
        );
    }
    if (startPart('shapes')) await measureShapes(CLI, scratch, print);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** `root` is a copy, in which a job may be changed. */
async function measureCommands(root: string, scratch: string): Promise<void> {
  const files = jobFiles(root);
  const baseline = await measureNode([path.join(__dirname, 'baseline.cjs')], scratch, files.join('\n'));
  print('Baseline: fast-xml-parser with attributes', describe(baseline));
  const measure = async (name: string, command: string, ...rest: string[]): Promise<void> =>
    print(name, describe(await measureNode([CLI, command, root, ...rest], scratch), baseline));
  await measure('cold export', 'export', '--out', 'once');
  const column = someOutput(path.join(scratch, 'once'));
  await measure('second check', 'check');
  await measure('second trace', 'trace', ...column);
  await measure('second usages', 'usages', ...column);
  appendFileSync(files[Math.floor(files.length / 2)] ?? '', '\n');
  await measure('check after one job has changed', 'check');
}

async function measureKit(root: string, scratch: string): Promise<void> {
  const measure = (cache: string, ...args: string[]): Promise<Usage> =>
    measureNode([CLI, ...args, root, '--cache', `cache-of-${cache}`], scratch);
  const once = await measure('export', 'export', '--out', 'events');
  print('cold export', describe(once));
  print('cold kit', describe(await measure('kit', 'kit', '--out', 'kit'), once));
  print('cold check --sidecars', describe(await measure('check', 'check', '--sidecars', 'kit'), once));
  print('second check --sidecars', describe(await measure('check', 'check', '--sidecars', 'kit'), once));
}

function describe({ cpuSeconds, wallSeconds, peakMegabytes }: Usage, over?: Usage): string {
  const time = (seconds: number, others?: number): string =>
    `${seconds.toFixed(1)} s${others ? ` (×${(seconds / others).toFixed(2)})` : ''}`;
  return `CPU ${time(cpuSeconds, over?.cpuSeconds)}, wall ${time(wallSeconds, over?.wallSeconds)}, ${Math.round(peakMegabytes)} MB at the peak`;
}

function print(name: string, result: string): void {
  console.log(`${name.padEnd(60)} ${result}`);
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
