import { withViews } from '../../server/src/model/job-lineage';
import { job, type JobBuilder } from '../support/job-builder';
import { analyseAll, datasets, edges, from, properties } from '../support/lineage';
import type { Files } from '../workspace/support';

export const SHOP = { HOST: '"db"', DBNAME: '"shop"', USER: '"etl"' };

/** A job that runs a statement. `family` is like `Mysql`. */
export function running(family: string, sql: string): JobBuilder {
  const query = JSON.stringify(sql);
  const snowflake = properties({ 'connection.account': '"acme-eu"', 'connection.db': '"shop"', query });
  return job().node(`t${family}Row_1`, family === 'Snowflake' ? snowflake : { ...SHOP, QUERY: query });
}

/** A job that writes a query's rows to the file `out`. */
export function selecting(family: string, sql: string, columns: string): JobBuilder {
  return from(`t${family}Input`, { ...SHOP, QUERY: JSON.stringify(sql) }, columns);
}

/** The edges of a job and of its views, then its gaps and the problems. A string is the file `shop.sql`. */
export async function lineageOf(builder: JobBuilder, definitions: string | Files = {}): Promise<string> {
  const files = typeof definitions === 'string' ? { 'shop.sql': definitions } : definitions;
  const dedented = Object.entries(files).map(([name, text]) => [name, String(text).replace(/^ +\\/gm, '\\')]);
  const { workspace } = await analyseAll({ Load: builder }, Object.fromEntries(dedented));
  const all = withViews(workspace.jobs());
  const gaps = all.flatMap((each) => each.gaps.map(({ reason }) => `gap: ${reason}`));
  const problems = workspace.problems().map(({ code }) => `problem: ${code}`);
  const facts = all.flatMap((each) => (edges(each).length > 0 ? edges(each) : datasets(each)));
  return [...facts, ...new Set(gaps), ...problems].join('\n');
}
