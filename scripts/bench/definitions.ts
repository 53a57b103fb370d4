/** What definitions cost: 5,000 objects beside 5,000 small jobs, and dumps of a gigabyte that are mostly data. */
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { job } from '../../test/support/job-builder';
import { CLI, measureNode } from './usage';

const COUNT = 5000;
const COLUMNS = Array.from({ length: 12 }, (_, at) => `column${at}`);

const ROW = `17, 'It''s a row; of data', 'CREATE TABLE x', '2024-01-31 12:00:00', 12.5, 'Lorem ipsum dolor sit amet'`;
const DUMPS: Record<string, [head: string, rows: string, tail: string]> = {
  pg_dump: ['SET search_path = public;\nCOPY big (a) FROM stdin;\n', `${ROW.replaceAll(', ', '\t')}\n`, '\\.\n'],
  'pg_dump --inserts': ['SET search_path = public;\n', `INSERT INTO public.big VALUES (${ROW});\n`, ''],
  mysqldump: ['/*!40101 SET NAMES utf8 */;\n', `INSERT INTO \`big\` VALUES ${`(${ROW}),`.repeat(999)}(${ROW});\n`, ''],
  'Management Studio': ['USE [shop]\nGO\n', `INSERT [dbo].[big] ([a]) VALUES (${ROW})\r\n`, 'GO\n'],
};

function writeJob(folder: string, at: number): void {
  const settings = { HOST: '"db"', DBNAME: '"shop"' };
  const builder = job()
    .node('tPostgresqlInput_1', { ...settings, QUERY: `"select * from object${3 * at + 1}"` }, COLUMNS.join(' '))
    .node('tPostgresqlOutput_1', { ...settings, TABLE: `"out${at}"` }, COLUMNS.join(' '))
    .flow('tPostgresqlInput_1', 'row1', 'tPostgresqlOutput_1');
  writeFileSync(path.join(folder, 'process', `Job${at}_0.1.item`), builder.xml());
}

/** A table, a view over it, and a procedure that fills it, in turn. */
function definitionOf(at: number): string {
  const [name, table] = [`object${at}`, `object${at - (at % 3)}`];
  if (at % 3 === 0) return `CREATE TABLE ${name} (${COLUMNS.map((column) => `${column} text`).join(', ')});`;
  if (at % 3 === 1) return `CREATE VIEW ${name} AS SELECT ${COLUMNS.join(', ')} FROM ${table} WHERE column0 > '';`;
  const statement = `IF n > 0 THEN INSERT INTO ${table} SELECT ${COLUMNS.join(', ')} FROM stage; END IF;\n`;
  return `CREATE PROCEDURE ${name}(n int) LANGUAGE plpgsql AS $$ BEGIN ${statement.repeat(5)} END $$;`;
}

/** Each workspace also has ten jobs. */
async function measure(title: string, fill: (folder: string) => void): Promise<void> {
  const folder = mkdtempSync(path.join(tmpdir(), 'bench-definitions-'));
  mkdirSync(path.join(folder, 'process'));
  for (let at = 0; at < 10; at++) writeJob(folder, at);
  fill(folder);
  const { cpuSeconds, peakMegabytes } = await measureNode([CLI, 'check', folder, '--no-cache'], folder);
  rmSync(folder, { recursive: true });
  console.log(`${title}: ${cpuSeconds.toFixed(1)} s of CPU time, ${Math.round(peakMegabytes)} MB`);
}

async function main(): Promise<void> {
  await measure('Ten jobs alone', () => undefined);
  await measure(`${COUNT} objects, a file each`, (folder) => {
    for (let at = 0; at < COUNT; at++) writeFileSync(path.join(folder, `object${at}.sql`), definitionOf(at));
  });
  await measure(`${COUNT} more jobs`, (folder) => {
    for (let at = 0; at < COUNT; at++) writeJob(folder, 10 + at);
  });
  for (const [tool, [head, rows, tail]] of Object.entries(DUMPS)) {
    await measure(`A gigabyte as ${tool} writes it`, (folder) => {
      const [file, block] = [path.join(folder, 'dump.sql'), rows.repeat(Math.ceil(2 ** 24 / rows.length))];
      writeFileSync(file, head);
      for (let at = 0; at < 64; at++) appendFileSync(file, block);
      appendFileSync(file, tail + definitionOf(1));
    });
  }
}

void main();
