import { execFileSync, spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chownSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import path from 'node:path';
import { IS_ROOT, type Instance } from './instance';

export interface Database {
  url: string;
  user: string;
  password: string;
}

const USER = 'marquez';
const DEBIAN_VERSIONS = '/usr/lib/postgresql';

/** Starts the instance's own PostgreSQL cluster on a free loopback port, and creates it first if need be. */
export async function startDatabase(instance: Instance): Promise<Database> {
  const { home, data, passwordFile } = filesOf(instance);
  if (!existsSync(path.join(data, 'PG_VERSION'))) createCluster(instance);
  stopDatabase(instance);
  const port = await freePort();
  const settings = `-c port=${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync=off`;
  run('pg_ctl', ['start', '--wait', '-D', data, '-l', path.join(home, 'postgres.log'), '-o', settings]);
  return {
    url: `jdbc:postgresql://127.0.0.1:${port}/postgres`,
    user: USER,
    password: readFileSync(passwordFile, 'utf8'),
  };
}

export function stopDatabase(instance: Instance): void {
  const { data } = filesOf(instance);
  const isRunning = existsSync(data) && spawn('pg_ctl', ['status', '-D', data]).status === 0;
  if (isRunning) run('pg_ctl', ['stop', '--wait', '--mode=fast', '-D', data]);
}

export function deleteDatabase(instance: Instance): void {
  stopDatabase(instance);
  rmSync(filesOf(instance).home, { recursive: true, force: true });
}

function filesOf({ folder }: Instance): { home: string; data: string; passwordFile: string } {
  const home = path.join(folder, 'marquez-database');
  return { home, data: path.join(home, 'data'), passwordFile: path.join(home, 'password') };
}

function createCluster(instance: Instance): void {
  const { home, data, passwordFile } = filesOf(instance);
  mkdirSync(home, { recursive: true });
  writeFileSync(passwordFile, randomBytes(16).toString('hex'), { mode: 0o600 });
  const owner = databaseOwner();
  if (owner) for (const file of [home, passwordFile]) chownSync(file, owner.uid, owner.gid);
  const access = [`--username=${USER}`, `--pwfile=${passwordFile}`, '--auth=scram-sha-256'];
  run('initdb', ['-D', data, '--encoding=UTF8', '--no-locale', '--no-sync', ...access]);
}

function run(program: string, args: string[]): void {
  const { error, status, stdout, stderr } = spawn(program, args);
  if (error) throw new Error(`Could not run ${program}: ${error.message}. Install PostgreSQL 14 or later.`);
  if (status !== 0) throw new Error(`${program} failed:\n${stdout}${stderr}`);
}

function spawn(program: string, args: string[]): SpawnSyncReturns<string> {
  return spawnSync(locate(program), args, { ...databaseOwner(), cwd: '/', encoding: 'utf8' });
}

/** Debian keeps the server's programs off the PATH. */
function locate(program: string): string {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : [];
  const candidates = versions
    .sort((a, b) => Number(b) - Number(a))
    .map((version) => path.join(DEBIAN_VERSIONS, version, 'bin', program));
  return candidates.find((file) => existsSync(file)) ?? program;
}

function databaseOwner(): { uid: number; gid: number } | undefined {
  if (!IS_ROOT) return undefined;
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'postgres'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

function freePort(): Promise<number> {
  return new Promise((resolve, reject) => {
    const server = createServer().on('error', reject);
    server.listen(0, '127.0.0.1', () => {
      const { port } = server.address() as AddressInfo;
      server.close(() => resolve(port));
    });
  });
}
