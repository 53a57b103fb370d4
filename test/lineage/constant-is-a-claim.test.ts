import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { JobLineage, OutputColumn } from '../../server/src/model/job-lineage';
import { job, type JobBuilder } from '../support/job-builder';
import { edges, lookingUp, reading, through, writing } from '../support/lineage';
import { folderOf, item, open } from '../workspace/support';

/** Damage one statement or expression of a job: a column may then have fewer sources only if it has a gap. */

interface Design {
  /** Java, or SQL that `build` puts into a Java literal. */
  texts: string[];
  build(texts: string[]): JobBuilder;
  /** Whether the last text is the code of the routine `Util`. */
  hasRoutine?: boolean;
}

const READER = 'tFileInputDelimited_1';

/** `/in` through a tMap with these two expressions, to `/out`. */
function mapping(builder: JobBuilder, x = '', y = ''): JobBuilder {
  const tables = { inputs: [{ name: 'row1' }], outputs: [{ name: 'out', entries: { x, y } }] };
  return writing(reading('a b c', builder).map('tMap_1', tables).flow(READER, 'row1', 'tMap_1'), 'tMap_1', 'x y');
}

/** Reads `/first` into a component, before the flow that starts at `next`. */
function first(builder: JobBuilder, target: string, next = READER): JobBuilder {
  return builder
    .node('tFileInputDelimited_9', { FILENAME: '"/first"' }, 'k v')
    .flow('tFileInputDelimited_9', 'row9', target)
    .trigger('tFileInputDelimited_9', 'SUBJOB_OK', next);
}

const JAVA: Record<string, Design> = {
  "a tMap's variables and cells": {
    texts: [
      'row1.a == null ? "none" : row1.b.trim()',
      'Var.first + "-" + row2.label',
      'row1.c',
      'Var.second',
      'globalMap.put("last", row1.b)',
      '(String) globalMap.get("last")',
    ],
    build([one = '', second = '', code = '', x = '', y = '', z = '']) {
      const inputs = [{ name: 'row1' }, { name: 'row2', entries: { code } }];
      const tables = { inputs, variables: { first: one, second }, outputs: [{ name: 'out', entries: { x, y, z } }] };
      const builder = reading('a b c').map('tMap_1', tables).flow(READER, 'row1', 'tMap_1');
      return writing(lookingUp(builder, 'tMap_1', 'code label'), 'tMap_1', 'x y z');
    },
  },
  "a tJavaRow's locals and branches": {
    texts: [
      `String t = "none"; StringBuilder all = new StringBuilder(); output_row.z = "fixed";
      if (input_row.a != null) { t = input_row.b; } else if (input_row.c.isEmpty()) output_row.z = "empty";
      for (String part : input_row.c.split(",")) all.append(part);
      output_row.x = t; output_row.y = all.toString();`,
    ],
    build: ([CODE = '']) => through('tJavaRow', { CODE }, 'a b c', 'x y z'),
  },
  "a tJavaFlex's three parts": {
    texts: [
      'String last = ""; int sum = 0;',
      'out.x = last; last = row1.a; sum += row1.b; out.y = sum; out.c = row1.a;',
    ],
    build: ([CODE_START = '', CODE_MAIN = '']) =>
      through('tJavaFlex', { CODE_START, CODE_MAIN, DATA_AUTO_PROPAGATE: true }, 'a b c', 'x y c'),
  },
  'globals and context variables that have defaults': {
    texts: [
      'globalMap.put("rate", "1"); globalMap.put("codes", new java.util.ArrayList<String>());',
      'globalMap.put("rate", input_row.v); context.day = input_row.k;',
      'context.day + globalMap.get("rate")',
      'globalMap.get("codes").toString()',
      '((java.util.List<String>) globalMap.get("codes")).add(input_row.k);',
    ],
    build([start = '', CODE = '', x, y, more = '']) {
      const builder = job().context({ day: 'today' }).node('tJava_1', { CODE: start });
      builder.node('tJavaRow_1', { CODE: `${CODE}\n${more}` }, 'k v');
      return mapping(first(builder, 'tJavaRow_1').trigger('tJava_1', 'SUBJOB_OK', 'tFileInputDelimited_9'), x, y);
    },
  },
  'a global whose key is computed': {
    texts: [
      'globalMap.put("rate_" + context.day, "1"); globalMap.put("rate", "1");',
      'String key = "rate"; globalMap.put("rate_" + context.day, row9.v); globalMap.put(key, row9.k);',
    ],
    build([start = '', CODE = '']) {
      const builder = job().context({ day: 'today' }).node('tJava_1', { CODE: start }).node('tJavaRow_1', { CODE });
      first(builder, 'tJavaRow_1').trigger('tJava_1', 'SUBJOB_OK', 'tFileInputDelimited_9');
      return mapping(builder, 'globalMap.get("rate_today")', 'globalMap.get("rate")');
    },
  },
  tSetGlobalVar: {
    texts: ['"rate"', 'row9.v.trim()'],
    build([KEY = '', VALUE = '']) {
      const builder = job().node('tJava_1', { CODE: 'globalMap.put("rate", "1");' });
      first(builder.node('tSetGlobalVar_1', { VARIABLES: [{ KEY, VALUE }] }), 'tSetGlobalVar_1');
      return mapping(builder.trigger('tJava_1', 'SUBJOB_OK', 'tFileInputDelimited_9'), 'globalMap.get("rate")');
    },
  },
  'a routine that keeps data': {
    texts: [
      'Util.remember(row9.k, row9.v); Util.day = row9.k;',
      'Util.find("EUR")',
      'Util.day',
      `package routines; public class Util {
        public static String day = "today"; static java.util.Map<String, String> rates = new java.util.HashMap<>();
        public static void remember(String code, String rate) { rates.put(code, rate); }
        public static String find(String code) { return rates.get(code); } }`,
    ],
    hasRoutine: true,
    build: ([CODE = '', x, y]) => mapping(first(job().node('tJavaRow_1', { CODE }), 'tJavaRow_1'), x, y),
  },
  'a routine that uses JDBC': {
    texts: [
      'Util.title(row1.a, (java.sql.Connection) globalMap.get("conn_tDBConnection_1"))',
      `package routines; public class Util {
        public static String title(String code, java.sql.Connection db) throws Exception {
          String title = "none";
          java.sql.PreparedStatement find = db.prepareStatement("select title from regions where code = ?");
          find.setString(1, code); java.sql.ResultSet found = find.executeQuery();
          if (found.next()) title = found.getString(1);
          return title; } }`,
    ],
    hasRoutine: true,
    build: ([x]) => mapping(job().node('tDBConnection_1:tPostgresqlConnection', { HOST: '"db"', DBNAME: '"shop"' }), x),
  },
  'a query in Java': {
    texts: [
      'String sql = "select 0 x, 0 y"; sql = "select a x, b y from " + context.table; globalMap.put("sql", sql);',
    ],
    build([CODE = '']) {
      const builder = job().context({ table: 't' }).node('tJava_1', { CODE });
      builder.node('tMysqlInput_1', { HOST: '"db"', DBNAME: '"shop"', QUERY: '(String) globalMap.get("sql")' }, 'x y');
      return writing(builder.trigger('tJava_1', 'SUBJOB_OK', 'tMysqlInput_1'), 'tMysqlInput_1', 'x y');
    },
  },
};

/** Each statement but the last is a tDBRow, and the last is the query whose rows are written to `/out`. */
function statements(family: string, ...texts: string[]): Design {
  const build = (all: string[]) => {
    const builder = job().node(`tDBConnection_1:t${family}Connection`, { HOST: '"db"', DBNAME: '"shop"' });
    let previous = 'tDBConnection_1';
    for (const [at, sql] of all.entries()) {
      const [name, isLast] = [`tDB_${at}`, at === all.length - 1];
      const settings = { USE_EXISTING_CONNECTION: true, CONNECTION: 'tDBConnection_1', QUERY: JSON.stringify(sql) };
      builder.node(`${name}:t${family}${isLast ? 'Input' : 'Row'}`, settings, isLast ? 'x y' : '');
      builder.trigger(previous, 'SUBJOB_OK', name);
      previous = name;
    }
    return writing(builder, previous, 'x y');
  };
  return { texts, build };
}

const SQL: Record<string, Design> = {
  'a query': statements(
    'Postgresql',
    `with big as (select id, sum(amount) total from orders group by id)
     select case when c.kind = 'b' then big.total else 0 end, (select max(day) from visits) from big join c on c.id = big.id
     union all select 0, 'never'`,
  ),
  'a temporary table over several components': statements(
    'Postgresql',
    'create temporary table work (x text, y text)',
    "insert into work (x, y) values ('total', 'none')",
    'insert into work (x, y) select name, city from customers',
    'update work set y = r.title from regions r where r.code = work.x',
    'select x, y from work',
  ),
  'variables and a temporary table in one script': statements(
    'MSSql',
    `declare @rate int = 1; select 'none' x into #work; select @rate = rate from rates;
     insert into #work (x) select name from customers; select x, @rate from #work`,
  ),
  'a session variable': statements(
    'Mysql',
    'set @rate = 1; set @rate = (select max(rate) from rates); select @rate, 0',
  ),
  'two statements that write one table': statements(
    'Postgresql',
    "insert into report (x, y) values ('total', 'none'); insert into report (x, y) select name, city from customers",
    "insert into summary (x) values ('total')",
    'update summary set x = r.title from regions r',
    'select 0, 0',
  ),
};

/** With one of these between two tokens, or with a bracket or a quote missing, no text is valid. */
const SPLINTERS = ['(', ')', '"', "'", ', ,', '= = ='];

function damaged(text: string): fc.Arbitrary<string> {
  const tokens = [...text.matchAll(/"[^"]*"|'[^']*'|[@#]?\w+|\S/g)];
  const marks = tokens.filter(([token]) => /^["'(){}]/.test(token));
  const added = fc
    .tuple(fc.constantFrom(...tokens), fc.constantFrom(...SPLINTERS))
    .map(([{ index }, splinter]) => `${text.slice(0, index)} ${splinter} ${text.slice(index)}`);
  if (marks.length === 0) return added;
  const removed = fc.constantFrom(...marks).map(({ index }) => text.slice(0, index) + text.slice(index + 1));
  return fc.oneof({ arbitrary: added, weight: 3 }, { arbitrary: removed, weight: 1 });
}

/** The sources that a column has lost, though nothing says that it may have more. */
function silentLosses(before: JobLineage, after: JobLineage): string[] {
  const written = ({ outputs }: JobLineage) =>
    new Map(outputs.flatMap(({ dataset, columns }) => columns.map((each) => [`${dataset.name}:${each.name}`, each])));
  const sourcesOf = (column?: OutputColumn) =>
    (column?.origins ?? []).map((each) => `${each.dataset.name}:${each.column}`);
  const now = written(after);
  return [...written(before)].flatMap(([name, column]) => {
    if ((now.get(name) ?? after).gaps.length > 0) return [];
    // A temporary table whose CREATE cannot be read is a dataset on the way.
    const kept = new Set(sourcesOf(now.get(name)));
    for (const source of kept) for (const further of sourcesOf(now.get(source))) kept.add(further);
    return sourcesOf(column).flatMap((source) => (kept.has(source) ? [] : `${name} <- ${source}`));
  });
}

it.each(Object.entries({ ...JAVA, ...SQL }))('%s', async (_, { texts, build, hasRoutine }) => {
  const [JOB, ROUTINE] = ['process/Load_0.1', 'code/routines/Util_0.1.item'];
  const folder = folderOf({ ...item(JOB, build(texts).xml()), ...(hasRoutine && { [ROUTINE]: texts.at(-1)! }) });
  const workspace = await open(folder);
  const analyse = async (all: string[]) => {
    workspace.setOpenText(`${folder}/${JOB}.item`, build(all).xml());
    if (hasRoutine) workspace.setOpenText(`${folder}/${ROUTINE}`, all.at(-1)!);
    await workspace.index();
    return workspace.jobs()[0]!;
  };
  const sound = await analyse(texts);
  expect(edges(sound).join()).toMatch(/<- \w+[.(]/);
  expect(sound.gaps.filter(({ reason }) => reason.startsWith('unparsed'))).toEqual([]);

  const variants = fc.oneof(...texts.map((text, at) => damaged(text).map((each) => texts.with(at, each))));
  await fc.assert(
    fc.asyncProperty(variants, async (all) => void expect(silentLosses(sound, await analyse(all))).toEqual([])),
    { seed: 12, numRuns: 80 },
  );
});
