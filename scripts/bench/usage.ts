import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';

export interface Usage {
  /** User and system time of all threads. */
  cpuSeconds: number;
  wallSeconds: number;
  peakMegabytes: number;
  printedBytes: number;
}

export const CLI = path.resolve(__dirname, '../../dist/cli.js');
export const PROBE = path.join(__dirname, 'probe.cjs');

export async function measureNode(args: string[], scratch: string, input = ''): Promise<Usage> {
  const file = path.join(scratch, 'usage.json');
  rmSync(file, { force: true });
  const env = { ...process.env, BENCH_USAGE_FILE: file };
  const child = spawn(process.execPath, ['--require', PROBE, ...args], {
    env,
    cwd: scratch,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const started = performance.now();
  let printedBytes = 0;
  child.stdout.on('data', (bytes: Buffer) => (printedBytes += bytes.length));
  child.stdin.end(input);
  const [status] = (await once(child, 'close')) as [number | null];
  // Status 1 only says that some files could not be read.
  if (status !== 0 && status !== 1) throw new Error(`node ${args.join(' ')} failed (status ${status}).`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(file, 'utf8')) as NodeJS.ResourceUsage;
  const wallSeconds = (performance.now() - started) / 1000;
  return { cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, wallSeconds, peakMegabytes: maxRSS / 1024, printedBytes };
}
