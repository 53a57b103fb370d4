/** A PostgreSQL and a MariaDB of the tests' own, each in a temporary folder and reached by a socket there. */
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { vi } from 'vitest';

export interface Server {
  /** Runs a script in the database `shop`, and gives the rows with tabs between their cells. */
  run(script: string): Promise<string>;
  /** A query's result as the database's own client saves it. */
  save(query: string): Promise<string>;
  /** With its data. */
  dump(): Promise<string>;
  stop(): Promise<void>;
}

export async function startPostgres(): Promise<Server> {
  const { folder, owner } = homeFor('postgres');
  const [version = ''] = readdirSync('/usr/lib/postgresql').sort((a, b) => Number(b) - Number(a));
  const tool = (name: string, args: string[], input = '') =>
    execute(path.join('/usr/lib/postgresql', version, 'bin', name), args, input, owner);
  const data = path.join(folder, 'data');
  await tool('initdb', ['-D', data, '-U', 'etl', '--encoding=UTF8', '--no-locale', '--no-sync']);
  const settings = `-k ${folder} -c listen_addresses= -c fsync=off -c jit=off`;
  await tool('pg_ctl', ['start', '--wait', '-D', data, '-l', path.join(folder, 'log'), '-o', settings]);
  const access = ['-h', folder, '-U', 'etl', 'shop'];
  await tool('createdb', access);
  const psql = (flags: string[], input: string) =>
    tool('psql', ['-Xq', '-vON_ERROR_STOP=1', ...flags, ...access], input);
  return {
    run: (script) => psql(['-At', '-F\t'], script),
    save: (query) => psql(['--csv'], `SET default_transaction_read_only = on; ${query}`),
    dump: () => tool('pg_dump', access),
    async stop() {
      await tool('pg_ctl', ['stop', '--wait', '--mode=immediate', '-D', data]);
      rmSync(folder, { recursive: true });
    },
  };
}

export async function startMariadb(): Promise<Server> {
  const { folder, owner } = homeFor('mysql');
  const [data, socket] = [`--datadir=${path.join(folder, 'data')}`, path.join(folder, 'socket')];
  await execute('mariadb-install-db', ['--no-defaults', data, '--auth-root-authentication-method=normal'], '', owner);
  const flags = [
    '--no-defaults',
    data,
    `--socket=${socket}`,
    '--skip-networking',
    '--innodb-flush-log-at-trx-commit=0',
  ];
  const server = spawn('/usr/sbin/mariadbd', flags, { ...owner, stdio: 'ignore' });
  await vi.waitUntil(() => existsSync(socket), { timeout: 120_000 });
  const access = ['--no-defaults', `--socket=${socket}`, '--user=root', '--default-character-set=utf8mb4'];
  await execute('mariadb', access, 'CREATE DATABASE shop CHARACTER SET utf8mb4');
  return {
    run: (script) => execute('mariadb', [...access, '--skip-column-names', 'shop'], script),
    save: (query) => execute('mariadb', [...access, 'shop'], `START TRANSACTION READ ONLY; ${query}`),
    dump: () => execute('mariadb-dump', [...access, '--routines', 'shop'], ''),
    async stop() {
      server.kill('SIGKILL');
      await once(server, 'exit');
      rmSync(folder, { recursive: true });
    },
  };
}

/** Neither server runs as root. */
function homeFor(user: string) {
  const folder = mkdtempSync(path.join(tmpdir(), `talend-lineage-${user}-`));
  const id = (flag: string) => Number(execFileSync('id', [flag, user], { encoding: 'utf8' }));
  const owner = process.getuid?.() === 0 ? { uid: id('-u'), gid: id('-g') } : undefined;
  if (owner) chownSync(folder, owner.uid, owner.gid);
  return { folder, owner };
}

function execute(program: string, args: string[], input: string, owner?: { uid: number; gid: number }) {
  return new Promise<string>((resolve, reject) => {
    const child = execFile(program, args, { ...owner, cwd: '/', maxBuffer: 2 ** 30 }, (error, stdout) =>
      error ? reject(error) : resolve(stdout),
    );
    child.stdin?.on('error', () => undefined).end(input);
  });
}
