import { execFile, execFileSync, type ChildProcess } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import type { RunEvent } from '../../server/src/model/event';
import { EXAMPLE, ROOT, run } from '../cli/run';

export interface Execution {
  job: string;
  context?: string;
  values: Record<string, string>;
  /** By job. */
  steps?: Record<string, string[]>;
  variables?: Record<string, string>;
  project?: string;
  onWaiting?: (child: ChildProcess) => void;
}

/** Compiles the routine as Java 8, once for a test file, and gives a way to run jobs that use it. */
export function compiledRoutine() {
  const classes = mkdtempSync(path.join(tmpdir(), 'talend-lineage-classes-'));
  const sources = ['server/src/kit/OpenLineageUtil.java', 'test/routine/GeneratedJob.java'];
  beforeAll(() => {
    const flags = ['--release', '8', '-Xlint:all,-options', '-Werror', '-encoding', 'US-ASCII', '-d', classes];
    execFileSync('javac', [...flags, ...sources], { cwd: ROOT });
  });
  afterAll(() => rmSync(classes, { recursive: true }));

  return (folder: string, { job, context = 'Dev', values, steps = {}, project = 'RETAIL_DW', ...rest }: Execution) => {
    writeFileSync(path.join(folder, `${context}.properties`), asProperties(values));
    for (const [name, lines] of Object.entries(steps))
      writeFileSync(path.join(folder, `${name}.steps`), lines.join('\n'));
    const env = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('OPENLINEAGE'))),
      TALEND_LINEAGE_SIDECARS: path.join(folder, 'kit/sidecars'),
      TALEND_LINEAGE_KEPT: path.join(folder, 'kept'),
      ...rest.variables,
    };
    const args = ['-cp', classes, `-Dproject=${project}`, 'GeneratedJob', job, context];
    return new Promise<{ status: number | null; stdout: string; warnings: string[] }>((resolve) => {
      const child = execFile('java', args, { cwd: folder, env }, (_, stdout, stderr) => {
        const warnings = stderr.split(/\r?\n/).filter((line) => line && !line.startsWith('Picked up'));
        resolve({ status: child.exitCode, stdout, warnings });
      });
      child.stdout!.on('data', (text: string) => text.includes('waiting') && rest.onWaiting?.(child));
    });
  };
}

export function asProperties(values: Record<string, string>): string {
  return Object.entries(values)
    .map(([name, value]) => `${name}=${value.replaceAll('\\', '\\\\')}\n`)
    .join('');
}

export async function writeKit(folder: string, project = EXAMPLE) {
  expect(await run(folder, ['kit', project, '--out', 'kit'])).toMatchObject({ status: 0 });
}

/** What the example's context group holds for a context. */
export function exampleValues(context: string): Record<string, string> {
  const xml = readFileSync(path.join(EXAMPLE, 'RETAIL_DW/context/Environment_0.1.item'), 'utf8');
  const own = xml.split('<talendfile:ContextType').find((part) => part.split('>')[0]!.includes(`name="${context}"`))!;
  const pairs = own.matchAll(/<contextParameter[^>]* name="(\w+)"[^>]* value="([^"]*)"/g);
  return Object.fromEntries([...pairs].map(([, name, value]) => [name, value]));
}

export function keptEvents(folder: string): RunEvent[] {
  const kept = path.join(folder, 'kept');
  const names = existsSync(kept) ? readdirSync(kept).filter((name) => name.endsWith('.json')) : [];
  return names.sort().map((name) => JSON.parse(readFileSync(path.join(kept, name), 'utf8')));
}

export const NIGHTLY_STEPS = {
  NightlyLoad: ['call LoadCustomers', 'warn', 'call LoadSales'],
  LoadCustomers: [
    'count tDBOutput_1_NB_LINE 120',
    'count tDBOutput_1_NB_LINE_INSERTED 100',
    'count tDBOutput_1_NB_LINE_UPDATED 15',
  ],
  LoadSales: ['count tFileOutputDelimited_1_NB_LINE 0', 'throw message.txt'],
};

export function writeMessage(folder: string, message: string) {
  writeFileSync(path.join(folder, 'message.txt'), Buffer.from(message, 'utf16le'));
}
