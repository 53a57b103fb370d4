import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startCollector } from '../support/collector';
import { job, type JobBuilder, type SettingValues } from '../support/job-builder';
import { temporaryFolder } from '../support/temporary-folder';
import { readExport, run } from './run';

const POSTGRES = { HOST: '"db.example"', PORT: '"5432"', DBNAME: '"shop"', PASS: '"SECRET_setting"' };

function reading(component: string, settings: SettingValues): JobBuilder {
  return job()
    .context({
      'login:Password': 'SECRET_typed',
      api_token: 'SECRET_named',
      site: 'https://etl:SECRET_context@files.example',
    })
    .node(component, settings, 'id')
    .node('tFileOutputDelimited_1', { FILENAME: '"/out.csv"' }, 'id')
    .flow(component, 'row1', 'tFileOutputDelimited_1');
}

const query = (QUERY: string) => reading('tPostgresqlInput_1', { ...POSTGRES, QUERY });

const JOBS: Record<string, JobBuilder> = {
  InQuery: query(`"select id from users where password = 'SECRET_literal' and k = '" + context.login + "'"`),
  InBrokenQuery: query(`"selec id frm users where password = 'SECRET_broken' and '" + context.api_token`),
  AsTable: query('"select id from t_" + context.login'),
  InDatabase: reading('tPostgresqlInput_1', {
    ...POSTGRES,
    DBNAME: '"shop?password=SECRET_db"',
    QUERY: '"select id from t"',
  }),
  InJdbcUrl: reading('tJDBCInput_1', {
    URL: '"jdbc:postgresql://etl:SECRET_user@db.example/shop?password=SECRET_parameter"',
    QUERY: '"select id from t"',
  }),
  InFileUrl: reading('tFileInputDelimited_1', {
    FILENAME: '"https://etl:SECRET_url@files.example/a.csv?token=SECRET_query"',
  }),
  InContextUrl: reading('tFileInputDelimited_1', { FILENAME: 'context.site + "/b.csv"' }),
  InPath: reading('tFileInputDelimited_1', { FILENAME: '"/in/" + context.api_token + "/c.csv"' }),
};

test('no secret reaches an event, the summary or the console', async () => {
  const files = Object.entries(JOBS).map(([name, each]) => [`shop/process/${name}_0.1.item`, each.xml()]);
  const folder = temporaryFolder(Object.fromEntries(files));
  const { url, received } = await startCollector();
  const results = [
    await run(folder, ['export', 'shop', '--out', 'out', '--print']),
    await run(folder, ['emit', 'shop', '--url', url]),
    await run(folder, ['check', 'shop']),
    await run(folder, ['check', 'shop', '--format', 'sarif']),
  ];
  const written = readExport(`${folder}/out`);

  expect(received).toHaveLength(2 * files.length);
  expect(results[0]!.stdout).toContain('<- shop.public.users:id');
  expect(JSON.stringify([results, written, received]).match(/secret_\w+/gi)).toBeNull();
});

test('no secret reaches a trace, a diff or a report', async () => {
  const files = Object.entries(JOBS).map(([name, each]) => [`shop/process/${name}_0.1.item`, each.xml()]);
  const folder = temporaryFolder({ ...Object.fromEntries(files), 'empty/README': '' });
  const results = [
    await run(folder, ['trace', 'shop', 'out.csv', 'id', '--format', 'json']),
    await run(folder, ['diff', 'empty', 'shop', '--format', 'json']),
    await run(folder, ['report', 'shop', '--out', 'report.html']),
  ];
  const texts = [
    ...results.map(({ stdout, stderr }) => stdout + stderr),
    readFileSync(`${folder}/report.html`, 'utf8'),
  ];

  expect(texts.filter((text) => text.includes('shop.public.users'))).toHaveLength(3);
  expect(texts.join().match(/secret_\w+/gi)).toBeNull();
});

test('no direction override reaches a terminal or a page', async () => {
  const item = reading('tFileInputDelimited_1', { FILENAME: '"/in/a\u202Evsc.exe"' }).xml();
  const folder = temporaryFolder({ 'shop/process/Load_0.1.item': item });
  const printed = await run(folder, ['export', 'shop', '--print']);
  const lines = await run(folder, ['export', 'shop', '--jsonl']);
  await run(folder, ['report', 'shop', '--out', 'report.html']);

  expect(printed.stdout).toContain('/in/a\\u202evsc.exe');
  expect(JSON.parse(lines.stdout.split('\n')[0]!).inputs[0].name).toBe('/in/a\u202Evsc.exe');
  expect(printed.stdout + lines.stdout + readFileSync(`${folder}/report.html`, 'utf8')).not.toContain('\u202E');
});
