import { expect, it } from 'vitest';
import { job } from '../support/job-builder';
import { analyse, check, datasets, reading, writing } from '../support/lineage';

const DB = '(java.sql.Connection) globalMap.get("conn_tDBConnection_1")';

function running(CODE: string) {
  const builder = job().node('tDBConnection_1:tPostgresqlConnection', { HOST: '"db"', DBNAME: '"shop"' });
  const flow = reading('a b', builder).node('tJavaRow_1', { CODE }, 'x');
  return writing(flow.flow('tFileInputDelimited_1', 'row1', 'tJavaRow_1'), 'tJavaRow_1', 'x');
}

const routine = (members: string) => ({
  'code/routines/Keys_0.1.item': `package routines; import java.sql.*; public class Keys { ${members} }`,
});

it('follows a lookup that inserts what it does not find', async () => {
  const files = routine(`
    static final String FIND = "select id, title from regions where code = ? and note <> '?'";
    public static Long idOf(String code, String title, Connection db) {
      PreparedStatement find = null;
      Long id = null;
      try {
        find = db.prepareStatement(FIND);
        find.setString(1, code);
        ResultSet found = find.executeQuery();
        if (found != null && found.next()) id = found.getLong(1);
        else id = add(db, code, title);
      } catch (SQLException e) { e.printStackTrace(); } finally { if (find != null) find.close(); }
      return id;
    }
    static Long add(Connection db, String code, String title) {
      try (PreparedStatement add = db.prepareStatement("insert into regions (code, title) values (?, ?)", 1)) {
        int at = 1;
        add.setString(at++, code);
        add.setString(at++, title.trim());
        add.executeUpdate();
        ResultSet keys = add.getGeneratedKeys();
        return keys.next() ? keys.getLong(1) : null;
      }
    }`);
  const lineage = await check(
    running(`out.x = Keys.idOf(row1.a, row1.b, ${DB});`),
    `out.x <- if(in.a) if(regions.code) f(regions.id) if(regions.note)
     regions.code <- in.a
     regions.title <- f(in.b)`,
    files,
  );
  expect(datasets(lineage)).toContain('< postgres://db:5432 shop.public.regions');
  expect(lineage.gaps).toEqual([]);
});

it.each([
  ['rs.getString("TITLE")', 'select id, title from t', 't.title'],
  ['rs.getString("title")', 'select * from t', 't.title'],
  ['rs.getString(row1.a)', 'select id, title from t', 'f(t.id) f(t.title) [assumed: opaque-code]'],
  ['Json.of(rs)', 'select id, title from t', 'f(t.id) f(t.title)'],
  ['rs.getString(1)', 'selec id', '[unknown: unparsed-sql]'],
])('reads %s of %s in the code of a component', async (read, sql, sources) => {
  const code = `java.sql.ResultSet rs = (${DB}).createStatement().executeQuery("${sql}"); rs.next(); out.x = ${read};`;
  await check(running(code), `out.x <- ${sources}`);
});

it('follows a connection that a routine opens and keeps', async () => {
  const files = routine(`
    static Connection db;
    static void open(String url) { db = DriverManager.getConnection(url, "etl", "x"); }
    static String title(boolean isOld) {
      PreparedStatement query;
      if (isOld) query = db.prepareStatement("select name from old"); else query = db.prepareStatement("select title from t");
      return query.executeQuery().getString(1);
    }`);
  const code = 'Keys.open("jdbc:mysql://other/crm"); out.x = Keys.title(row1.a);';
  const lineage = await check(running(code), 'out.x <- f(old.name) f(t.title)', files);
  expect(datasets(lineage)).toContain('< mysql://other:3306 crm.t');
});

const TITLE = 'ResultSet found = db.createStatement().executeQuery("select title from t"); return found.getString(1);';

it('follows an object of a routine, with what its constructor kept', async () => {
  const files = routine(`Connection db; Keys(Connection db) { this.db = db; } String title() { ${TITLE} }`);
  const lineage = await check(running(`Keys k = new Keys(${DB}); out.x = k.title();`), 'out.x <- f(t.title)', files);
  expect(lineage.gaps).toEqual([]);
});

it('follows a routine that leaves JDBC to another', async () => {
  const files = {
    ...routine(`static String title() { Connection db = DriverManager.getConnection("jdbc:mysql://h/d"); ${TITLE} }`),
    'code/routines/Front_0.1.item':
      'class Front { static String of(String a) { a = a.trim(); return a + Keys.title(); } }',
  };
  await check(running('out.x = Front.of(row1.a);'), 'out.x <- f(in.a) f(t.title)', files);
});

it('gives all further arguments to a parameter such as Object... values', async () => {
  const files = routine(`static String one(Connection db, String sql, Object... values) {
    PreparedStatement query = db.prepareStatement(sql);
    for (int at = 0; at < values.length; at++) query.setObject(at + 1, values[at]);
    return query.executeQuery().getString(1); }`);
  const code = `out.x = Keys.one(${DB}, "select title from t where id in (?, ?)", row1.a, row1.b);`;
  await check(running(code), 'out.x <- if(in.a) if(in.b) if(t.id) f(t.title) [assumed: opaque-code]', files);
});

it('follows globalMap into a routine, and doubts it where the code is absent', async () => {
  const builder = running('globalMap.put("k", "1"); Keys.keep(row1.a, globalMap); out.x = globalMap.get("k");');
  await check(builder, 'out.x <- in.a', routine('static void keep(String a, Map all) { all.put("k", a); }'));
  await check(builder, 'out.x <- [unknown: opaque-code]');
});

it.each([`Keys.idOf(row1.a, ${DB})`, `new Finder(${DB}).find(row1.a)`])(
  '%s without its code is unknown',
  async (call) => {
    await check(running(`out.x = ${call};`), 'out.x <- f(in.a) [unknown: opaque-code]');
  },
);

it('warns of a missing routine, until the configuration describes it', async () => {
  const builder = running(`out.x = Keys.idOf(row1.a, ${DB});`);
  expect((await analyse(builder)).problems).toMatchObject([{ code: 'missing-routine' }]);
  const described = (entry: string) => ({ 'talend-lineage.yaml': `routines:\n  Keys.id*: ${entry}` });
  const sql = `{ sql: "select id from t where code = '{1}'" }`;
  expect(await check(builder, 'out.x <- if(in.a) if(t.code) f(t.id)', described(sql))).toMatchObject({
    gaps: [],
    problems: [],
  });
  await check(builder, 'out.x <- f(in.a)', described('{}'));
});
