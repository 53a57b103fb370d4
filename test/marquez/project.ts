import { rmSync } from 'node:fs';
import { expect } from 'vitest';
import { run } from '../cli/run';
import { job } from '../support/job-builder';
import { temporaryFolder } from '../support/temporary-folder';
import { item, projectXml, write } from '../workspace/support';
import { MARQUEZ, read, type StoredDataset } from './stored';

let count = 0;

/** A project of SQL jobs that can be edited and emitted. Marquez forgets nothing, so each has names of its own. */
export function sqlProject({ stamp = `t${Date.now()}x${count++}`, id = '_x' } = {}) {
  const folder = temporaryFolder({ 'P/talend.project': projectXml(stamp).replace('"_x"', `"${id}"`) });
  const [host, testHost] = [`${stamp}.example.com`, `test.${stamp}.example.org`];
  const namespace = `postgres://${host}:5432`;
  const tryEmit = (...flags: string[]) => run(folder, ['emit', '.', '--url', MARQUEZ, ...flags]);
  return {
    stamp,
    folder,
    namespace,
    jobNamespace: `talend://${stamp}`,
    tryEmit,
    setJob(name: string, sql: string) {
      const settings = { HOST: 'context.host', PORT: '"5432"', DBNAME: '"dw"', QUERY: JSON.stringify(sql) };
      const builder = job().context({ host }).context({ host: testHost }, 'Test').node('tPostgresqlRow_1', settings);
      write(folder, item(`P/process/${name}_0.1`, builder.xml()));
    },
    removeJob: (name: string) =>
      ['item', 'properties'].forEach((end) => rmSync(`${folder}/P/process/${name}_0.1.${end}`)),
    configure: (configuration: object) => write(folder, { 'talend-lineage.yaml': JSON.stringify(configuration) }),
    async emit(...flags: string[]) {
      const result = await tryEmit(...flags);
      expect(result.status, result.stderr).toBe(0);
      return result;
    },
    table: (name: string) => read<StoredDataset>('namespaces', namespace, 'datasets', `dw.public.${name}`),
    async jobNames() {
      const { jobs } = await read<{ jobs: { name: string }[] }>('namespaces', `talend://${stamp}`, 'jobs');
      return jobs.map(({ name }) => name).sort();
    },
  };
}

export function copy(target: string, source: string, columns: string, selected = columns): string {
  return `INSERT INTO ${target} (${columns}) SELECT ${selected} FROM ${source}`;
}

export async function post(path: string, body?: object) {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(`${MARQUEZ}/api/v1/${path}`, { method: 'POST', headers, body: JSON.stringify(body) });
  expect(response.status).toBeLessThan(300);
}
