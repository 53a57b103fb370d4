import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import type { Database } from './database';
import type { Instance } from './instance';

const START_TIMEOUT_MS = 180_000;
const STOP_TIMEOUT_MS = 30_000;

/** Resolves once the API answers, which is after Marquez has migrated its database. */
export async function startServer(instance: Instance, jar: string, database: Database): Promise<void> {
  const { configFile, logFile, pidFile } = filesOf(instance);
  await checkPortIsFree(instance.port);
  writeFileSync(configFile, stringify(configuration(instance, database)), { mode: 0o600 });
  const log = openSync(logFile, 'w');
  const server = spawn('java', ['-jar', jar, 'server', configFile], { detached: true, stdio: ['ignore', log, log] });
  closeSync(log);
  await once(server, 'spawn').catch((error: Error) => {
    throw new Error(`Could not run Java: ${error.message}. Install Java 17.`);
  });
  writeFileSync(pidFile, String(server.pid));
  server.unref();

  await waitUntil(async () => !serverPid(instance) || (await isUp(instance)), START_TIMEOUT_MS);
  if (await isUp(instance)) return;
  const lastLines = readFileSync(logFile, 'utf8').trimEnd().split('\n').slice(-20).join('\n');
  throw new Error(`Marquez did not start. The end of ${logFile}:\n${lastLines}`);
}

export async function stopServer(instance: Instance): Promise<void> {
  for (const signal of ['SIGTERM', 'SIGKILL']) {
    const pid = serverPid(instance);
    if (pid) process.kill(pid, signal);
    await waitUntil(async () => !serverPid(instance), STOP_TIMEOUT_MS);
  }
  rmSync(filesOf(instance).pidFile, { force: true });
}

export async function isUp(instance: Instance): Promise<boolean> {
  if (!serverPid(instance)) return false;
  try {
    const response = await fetch(`${instance.url}/api/v1/namespaces`, { signal: AbortSignal.timeout(10_000) });
    await response.arrayBuffer();
    return response.ok;
  } catch {
    return false;
  }
}

function filesOf({ folder }: Instance): { configFile: string; logFile: string; pidFile: string } {
  const file = (extension: string): string => path.join(folder, `marquez.${extension}`);
  return { configFile: file('yml'), logFile: file('log'), pidFile: file('pid') };
}

function configuration({ port }: Instance, database: Database): object {
  const loopback = { type: 'http', bindHost: '127.0.0.1' };
  return {
    server: {
      // Namespaces put encoded slashes in paths, which the strict mode refuses.
      applicationConnectors: [{ ...loopback, port, httpCompliance: 'RFC7230_LEGACY' }],
      adminConnectors: [{ ...loopback, port: 0 }],
    },
    db: { driverClass: 'org.postgresql.Driver', ...database },
    migrateOnStartup: true,
    search: { enabled: false },
  };
}

/** Ids are reused, so the recorded one counts only while its process still names our configuration. */
function serverPid(instance: Instance): number | undefined {
  const { configFile, pidFile } = filesOf(instance);
  if (!existsSync(pidFile)) return undefined;
  const pid = readFileSync(pidFile, 'utf8').trim();
  const { stdout, error } = spawnSync('ps', ['-ww', '-o', 'args=', '-p', pid], { encoding: 'utf8' });
  if (error) throw new Error(`Could not run ps: ${error.message}`);
  return stdout.includes(configFile) ? Number(pid) : undefined;
}

/** Otherwise whatever holds the port could be taken for our server. */
async function checkPortIsFree(port: number): Promise<void> {
  const probe = createServer().listen(port, '127.0.0.1');
  await once(probe, 'listening').catch((error: Error) => {
    throw new Error(`Port ${port} cannot be used: ${error.message}. Choose another with MARQUEZ_PORT.`);
  });
  await once(probe.close(), 'close');
}

async function waitUntil(isDone: () => Promise<boolean>, timeoutMs: number): Promise<void> {
  const deadline = Date.now() + timeoutMs;
  while (!(await isDone()) && Date.now() < deadline) await sleep(500);
}
