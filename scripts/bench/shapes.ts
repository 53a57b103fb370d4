/** Inputs whose cost once grew with their square. Each is measured at one size and at ten times that. */
import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { job, type JobBuilder } from '../../test/support/job-builder';
import { measureNode } from './usage';

interface Shape {
  name: string;
  size: number;
  /** `edition` is 0 or 1, for the two sides of a diff. */
  jobs(size: number, edition: number): JobBuilder[];
  commands: string[];
}

const times = <T>(count: number, make: (at: number) => T): T[] => Array.from({ length: count }, (_, at) => make(at));
const names = (count: number): string => times(count, (at) => `c${at}`).join(', ');
const DATABASE = { HOST: '"db"', PORT: '"5432"', DBNAME: '"dw"' };
const running = (sql: string): JobBuilder =>
  job().node('tPostgresqlRow_1', { ...DATABASE, QUERY: JSON.stringify(sql) });

/** Adds a subjob that copies the columns of one table to another. */
function copying(builder: JobBuilder, number: number, columns: string): JobBuilder {
  const [input, output, schema] = [
    `tPostgresqlInput_${number}`,
    `tPostgresqlOutput_${number}`,
    columns.replace(/,/g, ''),
  ];
  return builder
    .node(input, { ...DATABASE, QUERY: `"select ${columns} from s${number}"` }, schema)
    .node(output, { ...DATABASE, TABLE: `"t${number}"`, DATA_ACTION: 'INSERT' }, schema)
    .flow(input, `row${number}`, output);
}

const DIFF = ['diff old new --format json'];
const REPORTS = ['report new --out out/r.html', 'report new --out out/r.csv'];

const SHAPES: Shape[] = [
  {
    name: 'a chain of changed jobs',
    size: 50,
    jobs: (size, edition) =>
      times(size, (at) => running(`insert into t${at + 1} (a) select a + ${edition} from t${at}`)),
    commands: DIFF,
  },
  {
    name: 'changed jobs on one table',
    size: 50,
    jobs: (size, edition) => times(size, (at) => running(`insert into t (a) select a + ${at + edition} from t`)),
    commands: DIFF,
  },
  {
    name: 'a hash of all columns',
    size: 100,
    jobs: (size) => [running(`insert into t (hash) select md5(concat(${names(size)})) from s`)],
    commands: REPORTS,
  },
  {
    name: 'a wide GROUP BY',
    size: 100,
    jobs: (size) => [running(`insert into t (${names(size)}) select ${names(size)} from s group by ${names(size)}`)],
    commands: REPORTS,
  },
  {
    name: 'a UNION of many branches',
    size: 10,
    jobs: (size) => {
      const branches = times(size, (at) => `select ${names(10)} from s${at} where c0 > ${at}`);
      return [running(`insert into t (${names(10)}) ${branches.join(' union all ')}`)];
    },
    commands: REPORTS,
  },
  {
    name: 'many statements in one component',
    size: 20,
    jobs: (size) => [
      running(times(size, (at) => `insert into t${at} (${names(10)}) select ${names(10)} from s${at};`).join('\n')),
    ],
    commands: ['export new --per output --out out'],
  },
  {
    name: 'a wide select',
    size: 200,
    jobs: (size) => [copying(job(), 1, names(size))],
    commands: ['export new --out out'],
  },
  {
    name: 'many subjobs',
    size: 50,
    jobs: (size) => [times(size, (at) => at + 1).reduce((builder, at) => copying(builder, at, names(10)), job())],
    commands: ['kit new --out out', 'report new --kind spec --out out/r.md'],
  },
];

export async function measureShapes(
  cli: string,
  scratch: string,
  print: (name: string, result: string) => void,
): Promise<void> {
  for (const [number, { name, size, jobs, commands }] of SHAPES.entries()) {
    for (const [variant, command] of commands.entries()) {
      const measure = async (amount: number): Promise<{ seconds: number; bytes: number }> => {
        const folder = path.join(scratch, `shape-${number}-${variant}-${amount}`);
        ['old', 'new'].forEach((side, edition) => writeProject(path.join(folder, side), jobs(amount, edition)));
        mkdirSync(path.join(folder, 'out'));
        const { cpuSeconds, printedBytes } = await measureNode([cli, ...command.split(' '), '--no-cache'], folder);
        const written = readdirSync(path.join(folder, 'out'), { recursive: true, encoding: 'utf8' }).map(
          (file) => statSync(path.join(folder, 'out', file)).size,
        );
        return { seconds: cpuSeconds, bytes: written.reduce((sum, bytes) => sum + bytes, printedBytes) };
      };
      const [small, large] = [await measure(size), await measure(10 * size)];
      const [time, bytes] = [large.seconds / small.seconds, large.bytes / small.bytes];
      const result = `${time.toFixed(1)} times the time, ${bytes.toFixed(1)} times the bytes (${Math.round(large.bytes / 1000)} KB)`;
      print(
        `${name}, ${command.includes('r.') ? command.split('.').at(-1) : command.split(' ')[0]}, ten times as large`,
        result,
      );
    }
  }
}

function writeProject(folder: string, jobs: JobBuilder[]): void {
  mkdirSync(path.join(folder, 'P/process'), { recursive: true });
  jobs.forEach((each, at) => writeFileSync(path.join(folder, `P/process/Job${at}_0.1.item`), each.xml()));
}
