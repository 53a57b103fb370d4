import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { copyProjects, jobFiles } from './corpus';
import { measureEditor } from './editor';
import { measureNode, type Usage } from './usage';

const CLI = path.resolve(__dirname, '../../dist/cli.js');

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { copies: { type: 'string', default: '10' } },
  });
  const copies = Number(values.copies);
  if (!positionals[0] || !Number.isInteger(copies)) throw new Error('Usage: npm run bench -- PATH [--copies N]');
  const root = path.resolve(positionals[0]);
  const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'talend-lineage-bench-')));
  try {
    const files = jobFiles(root);
    if (files.length === 0) throw new Error(`${root} holds no job files.`);
    console.log(
      `${files.length} job files; Node ${process.version}; ${cpus().length} cores, ${cpus()[0]?.model ?? ''}\n`,
    );
    const baseline = await measureNode([path.join(__dirname, 'baseline.cjs')], scratch, files.join('\n'));
    print('Baseline: fast-xml-parser with attributes', describe(baseline));
    const once = await measureNode([CLI, 'export', root, '--out', path.join(scratch, 'once')], scratch);
    print('export', `${describe(once)}, ${(once.cpuSeconds / baseline.cpuSeconds).toFixed(2)} times the baseline`);
    await measureEditor(CLI, root, files, print);
    if (copies < 2) return;

    const estate = copyProjects(root, path.join(scratch, 'estate'), copies);
    const many = await measureNode([CLI, 'export', estate, '--out', path.join(scratch, 'many')], scratch);
    print(
      `export of ${copies} copies`,
      `${describe(many)}, ${(many.cpuSeconds / once.cpuSeconds).toFixed(1)} times one copy`,
    );
    await measureEditor(CLI, estate, jobFiles(estate), (name, result) => print(`${copies} copies: ${name}`, result), 0);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function describe({ cpuSeconds, peakMegabytes }: Usage): string {
  return `${cpuSeconds.toFixed(1)} s of CPU, ${Math.round(peakMegabytes)} MB at the peak`;
}

function print(name: string, result: string): void {
  console.log(`${name.padEnd(52)} ${result}`);
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
