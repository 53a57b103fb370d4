/** Measures `runs` on large logs, and how long the routine holds a job up. Needs a JDK. */
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { CLI, measureNode } from './usage';

const root = path.resolve(__dirname, '../..');
const example = path.join(root, 'examples');
const scratch = mkdtempSync(path.join(tmpdir(), 'talend-lineage-bench-'));

const COLLECTORS: Record<string, RequestListener | undefined> = {
  accepts: (request, response) => request.resume().on('end', () => response.writeHead(201).end()),
  'refuses connections': undefined,
  'answers 500': (request, response) => request.resume().on('end', () => response.writeHead(500).end()),
  hangs: () => undefined,
};

async function measureLogs(lines: number): Promise<void> {
  const [stats, logs] = [path.join(scratch, `stats-${lines}.txt`), path.join(scratch, `logs-${lines}.txt`)];
  const pidOf = (index: number): string => index.toString(36).padStart(6, '0');
  for (let block = 0; block < lines / 4; block += 5000) {
    const rows: [string[], string[]] = [[], []];
    for (let index = block; index < block + 5000; index++) {
      const moment = new Date(Date.UTC(2020, 0, 1) + index * 60_000).toISOString().slice(0, 19).replace('T', ' ');
      const [parent, child] = [pidOf(2 * index), pidOf(2 * index + 1)];
      const row = (pid: string, job: string, rest: string): string =>
        `${moment};${pid};${parent};${parent};4242;RETAIL_DW;${job};_id;0.1;Dev;;${rest}\n`;
      const end = `end;${index % 10 ? 'success' : 'failure'};800`;
      rows[0].push(row(parent, 'NightlyLoad', 'begin;;'), row(child, 'LoadSales', 'begin;;'));
      rows[0].push(row(child, 'LoadSales', end), row(parent, 'NightlyLoad', end));
      if (index % 10 === 0)
        rows[1].push(`${moment};${child};${parent};${parent};RETAIL_DW;LoadSales;Dev;5;tDie;tDie_1;a;b\nc;4\n`);
    }
    appendFileSync(stats, rows[0].join(''));
    appendFileSync(logs, rows[1].join(''));
  }
  const started = performance.now();
  const usage = await measureNode([CLI, 'runs', example, '--stats', stats, '--logs', logs], scratch);
  const seconds = (performance.now() - started) / 1000;
  console.log(
    `${lines} lines: ${usage.cpuSeconds.toFixed(1)} s CPU, ${seconds.toFixed(1)} s elapsed, ${usage.peakMegabytes.toFixed(0)} MB`,
  );
}

async function measureRoutine(): Promise<void> {
  const sources = ['server/src/kit/OpenLineageUtil.java', 'test/routine/GeneratedJob.java'];
  execFileSync('javac', ['--release', '8', '-d', scratch, ...sources], { cwd: root });
  execFileSync(process.execPath, [CLI, 'kit', example, '--out', scratch], { stdio: 'ignore' });
  writeFileSync(path.join(scratch, 'NightlyLoad.steps'), 'call LoadSales\n'.repeat(5));
  for (const [name, listener] of Object.entries(COLLECTORS)) {
    const server = createServer(listener);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    if (!listener) server.close();
    writeFileSync(
      path.join(scratch, 'Dev.properties'),
      `ol_url=${url}\nol_sidecar_folder=sidecars\nol_kept_folder=kept`,
    );
    const times: number[] = [];
    for (let round = 0; round < 3; round++) {
      const args = ['-cp', '.', '-Dproject=RETAIL_DW', 'GeneratedJob', 'NightlyLoad', 'Dev'];
      const { stdout } = await promisify(execFile)('java', args, { cwd: scratch });
      times.push(Number(/ended after (\d+)/.exec(stdout)?.[1]));
    }
    console.log(`A collector that ${name}: ${times.sort((a, b) => a - b).join(', ')} ms`);
    server.close().closeAllConnections();
  }
}

async function main(): Promise<void> {
  if (process.argv[2] !== 'routine') for (const lines of [100_000, 1_000_000]) await measureLogs(lines);
  if (process.argv[2] !== 'logs') await measureRoutine();
}

void main().finally(() => rmSync(scratch, { recursive: true }));
