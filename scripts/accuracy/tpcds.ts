/** Compares our sources of TPC-DS's output columns with sqlglot's, as queries and as views. Takes a clone of sqlglot. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { LineageService } from '../../server/src/api/service';
import type { JobLineage } from '../../server/src/model/job-lineage';
import { shortName } from '../../server/src/model/names';
import { job } from '../../test/support/job-builder';

interface Benchmark {
  tables: Record<string, Record<string, string>>;
  /** For each output column, its sources as `table.column`. */
  queries: { sql: string; columns: string[][] }[];
}

function writeProject(folder: string, { tables, queries }: Benchmark): void {
  const statements = Object.entries(tables).map(
    ([name, columns]) =>
      `CREATE TABLE ${name} (${Object.entries(columns)
        .map((column) => column.join(' '))
        .join(', ')});`,
  );
  mkdirSync(path.join(folder, 'process'));
  queries.forEach(({ sql, columns }, at) => {
    const names = columns.map((_, position) => `c${position}`);
    statements.push(`CREATE VIEW view${at} (${names.join(', ')}) AS ${sql};`);
    for (const [kind, query] of Object.entries({ query: sql, view: `SELECT * FROM view${at}` })) {
      const settings = { HOST: '"db"', DBNAME: '"tpcds"', QUERY: JSON.stringify(query) };
      const builder = job()
        .node('tPostgresqlInput_1', settings, names.join(' '))
        .node('tFileOutputDelimited_1', { FILENAME: '"/out"' }, names.join(' '))
        .flow('tPostgresqlInput_1', 'row1', 'tFileOutputDelimited_1');
      writeFileSync(path.join(folder, 'process', `${kind}${at}_0.1.item`), builder.xml());
    }
  });
  writeFileSync(path.join(folder, 'tpcds.sql'), statements.join('\n'));
}

/** sqlglot does not tell a condition from a value, so both count. A column with a gap agrees with nothing. */
function sourcesOf(lineage: JobLineage | undefined, position: number): string {
  const column = (lineage?.views?.[0] ?? lineage)?.outputs[0]?.columns.find(({ name }) => name === `c${position}`);
  if (!column || column.gaps.length > 0) return `a gap: ${column?.gaps[0]?.message}`;
  return column.origins
    .map((origin) => `${shortName(origin.dataset)}.${origin.column}`)
    .sort()
    .join(' ');
}

async function main(clone: string): Promise<void> {
  const printed = execFileSync('python3', [path.join(__dirname, 'tpcds.py'), clone], { encoding: 'utf8' });
  const benchmark = JSON.parse(printed) as Benchmark;
  const folder = mkdtempSync(path.join(tmpdir(), 'tpcds-'));
  writeProject(folder, benchmark);
  const jobs = await new LineageService({ roots: [folder] }).jobs();
  rmSync(folder, { recursive: true });
  for (const kind of ['query', 'view']) {
    const agreements = benchmark.queries.flatMap(({ columns }, at) =>
      columns.map((theirs, position) => {
        const ours = sourcesOf(
          jobs.find((each) => each.job.name === `${kind}${at}`),
          position,
        );
        if (ours !== theirs.join(' '))
          console.log(`${kind} ${at + 1}, column ${position + 1}\n  ours:    ${ours}\n  sqlglot: ${theirs.join(' ')}`);
        return ours === theirs.join(' ');
      }),
    );
    console.log(`As a ${kind}: ${agreements.filter(Boolean).length} of ${agreements.length} columns agree.`);
  }
}

void main(process.argv[2] ?? '.');
