import { describe, expect, it } from 'vitest';
import { job } from '../support/job-builder';
import { check, from, reading, through, writing } from '../support/lineage';

describe('tJavaRow', () => {
  it.each([
    ['output_row.x = input_row.a;', 'out.x <- in.a'],
    ['out.x = row1.a;', 'out.x <- in.a'],
    ['', 'out.x <- constant'],
    ['Matcher m = Rules.CODE.matcher(""); m.reset(row1.a); out.x = m.group(1);', 'out.x <- f(in.a)'],
    ['List l = Lists.newArrayList(); l.sort(row1.a); out.x = l;', 'out.x <- f(in.a)'],
    ['Map o = new HashMap(); List l = new ArrayList(); o.put("l", l); l.add(row1.a); out.x = o;', 'out.x <- f(in.a)'],
    ['Map o = new HashMap(); List l = new ArrayList(); o.putAll(l); l.add(row1.a); out.x = o;', 'out.x <- constant'],
    [
      'Map o = new HashMap(); List l = new ArrayList(); o.put("l", l); l = new ArrayList(); l.add(row1.a); out.x = o;',
      'out.x <- constant',
    ],
    [
      'Document d = DocumentHelper.createDocument(); Element r = d.addElement("r"); Element e = r.addElement("e"); e.addText(row1.a); out.x = d.asXML();',
      'out.x <- f(in.a)',
    ],
    [
      'Writer w = new StringWriter(); PrintWriter p = new PrintWriter(w); p.print(row1.a); out.x = w.toString();',
      'out.x <- f(in.a)',
    ],
    [
      'Properties p = new Properties(); p.load(new FileInputStream("/a")); out.x = p.get("k");',
      'out.x <- [unknown: opaque-code]',
    ],
    ['out.x = new Scanner(new File("/a")).next();', 'out.x <- [unknown: opaque-code]'],
    ['String s = input_row.a; s += input_row.b; output_row.x = s;', 'out.x <- f(in.a) f(in.b)'],
    ['output_row.x = input_row.a; output_row.x = input_row.b;', 'out.x <- in.b'],
    ['out.x = row1.a; try { out.x = row1.b.trim(); } catch (Exception e) { }', 'out.x <- in.a f(in.b)'],
    ['out.x = row1.a; try { out.x = row1.b.trim(); } catch (Exception e) { out.x = null; }', 'out.x <- f(in.b)'],
    ['out.x = row1.a; try { out.x = row1.b.trim(); } catch (Exception e) { throw e; }', 'out.x <- f(in.b)'],
    ['out.x = row1.a; try { out.x = row1.b.trim(); } finally { }', 'out.x <- f(in.b)'],
    ['do { out.x = row1.a; if (Math.random() > 0.5) break; out.x = row1.b; } while (false);', 'out.x <- in.a in.b'],
    [
      'out.x = null; switch (pid) { case "1": out.x = row1.a; if (Math.random() > 0.5) break; out.x = row1.b; }',
      'out.x <- in.a f(in.b)',
    ],
    [
      'if (input_row.b == null) { output_row.x = "-"; } else { output_row.x = input_row.a; }',
      'out.x <- f(in.a) if(in.b)',
    ],
    [
      'switch (input_row.b) { case "1": case "2": output_row.x = "low"; break; default: output_row.x = "high"; }',
      'out.x <- if(in.b)',
    ],
    [
      'List<String> l = new ArrayList<>(); for (String p : input_row.a.split(",")) l.add(p); output_row.x = l.get(0);',
      'out.x <- f(in.a)',
    ],
    ['input_row.a = input_row.b; output_row.x = input_row.a;', 'out.x <- in.b'],
    ['output_row.x = (String) globalMap.get("last"); globalMap.put("last", input_row.a);', 'out.x <- in.a'],
    ['output_row.x = Stream.of(1).map(n -> n + input_row.a).findAny();', 'out.x <- f(in.a)'],
    ['if (input_row.b == null) continue; output_row.x = input_row.a;', 'out.x <- in.a \n out rows: filter in.b'],
    ['Object sum = input_row.a.add(input_row.b); output_row.x = input_row.a;', 'out.x <- in.a'],
    ['BigDecimal n = input_row.a; Object sum = n.add(input_row.b).setScale(2); output_row.x = n;', 'out.x <- in.a'],
    ['Set s = new HashSet(); boolean isNew = s.add(input_row.a); output_row.x = s.toString();', 'out.x <- f(in.a)'],
    ['List l = new ArrayList(), m = l; m.add(input_row.a); output_row.x = l.get(0);', 'out.x <- f(in.a)'],
    [
      'List l = new ArrayList(), m = l; l = new ArrayList(); m.add(input_row.a); output_row.x = l;',
      'out.x <- constant',
    ],
    [
      'List l = new ArrayList(); globalMap.put("l", l); l.add(input_row.a); output_row.x = globalMap.get("l");',
      'out.x <- f(in.a)',
    ],
    [
      'globalMap.put("l", new ArrayList()); List l = (List) globalMap.get("l"); l.add(input_row.a); output_row.x = globalMap.get("l");',
      'out.x <- f(in.a)',
    ],
    [
      'byte[] b = new byte[3]; System.arraycopy(input_row.a, 0, b, 0, 3); output_row.x = b;',
      'out.x <- f(in.a) [assumed: opaque-code]',
    ],
    ['String s = input_row.b; Log.write(s, input_row.a); output_row.x = s;', 'out.x <- in.b'],
    ['out.x = row1.a; for (String p : row1.b.split(",")) out.x = p;', 'out.x <- in.a f(in.b)'],
    ['out.x = row1.a; do { out.x = row1.b; } while (false);', 'out.x <- in.b'],
    ['out.x = row1.a; for (int i = 0; i < 2; i++) out.x = row1.b;', 'out.x <- in.b'],
    ['String s = row1.a; for (int i = 0; i < row1.b; i++) s += "0"; out.x = s;', 'out.x <- f(in.a) if(in.b)'],
    [
      'StringBuilder s = new StringBuilder(); List.of(row1.a).forEach(p -> s.append(p)); out.x = s;',
      'out.x <- f(in.a)',
    ],
    [
      'out.x = Stream.of(1).map(n -> { if (row1.b == null) return "-"; String s = row1.a; return s; });',
      'out.x <- f(in.a) if(in.b)',
    ],
    ['Map m = new HashMap(); ((List) m.get("k")).add(row1.a); out.x = m;', 'out.x <- f(in.a)'],
    ['JSONObject o = new JSONObject(); o.accumulate("k", row1.a); out.x = o.toString();', 'out.x <- f(in.a)'],
    ['Shared.last = row1.a; out.x = Shared.last;', 'out.x <- in.a'],
    ['out.x = globalMap.put("previous", row1.a);', 'out.x <- in.a'],
    ['globalMap.put("k", row1.a); out.x = globalMap.remove("k");', 'out.x <- in.a'],
    ['globalMap.put("k", row1.a); globalMap.remove("k"); out.x = globalMap.get("k");', 'out.x <- constant'],
    ['globalMap.merge("sum", row1.a, Integer::sum); out.x = globalMap.get("sum");', 'out.x <- f(in.a)'],
    ['globalMap.put(pid, row1.a); globalMap.put(rootPid, row1.b); out.x = globalMap.get(pid);', 'out.x <- in.a in.b'],
    [
      'out.x = DriverManager.getConnection("u").createStatement().executeQuery("q").getString(1);',
      'out.x <- [unknown: opaque-code]',
    ],
    ['out.x = new BufferedReader(new FileReader("/f")).readLine();', 'out.x <- [unknown: opaque-code]'],
    ['output_row.x = elsewhere;', 'out.x <- [unknown: unknown-variable]'],
    ['output_row.x = (String) globalMap.get("never");', 'out.x <- [unknown: unset-global]'],
    ['output_row.x = globalMap.get("tFileInputDelimited_1_NB_LINE");', 'out.x <- constant'],
  ])('%s', async (code, expected) => {
    await check(through('tJavaRow', { CODE: code }, 'a b', 'x'), expected);
  });

  it.each(['getMD5', 'sha256Hex', 'SHA_1', 'computeHash', 'hashCode', 'maskEmail', 'AESEncrypt', 'crc32'])(
    'takes %s for a mask',
    (method) => check(through('tJavaRow', { CODE: `out.a = Util.${method}(row1.a);` }, 'a'), 'out.a <- masked f(in.a)'),
  );

  it.each(['unmask', 'unMask', 'isEncrypted', 'decryptEncrypted', 'geohash', 'hashtag', 'toHashMap', 'srcRc'])(
    'takes %s for no mask',
    (method) => check(through('tJavaRow', { CODE: `out.a = Util.${method}(row1.a);` }, 'a'), 'out.a <- f(in.a)'),
  );

  it("names the gap when code takes a component's connection, and keeps the column's sources", async () => {
    const code =
      'output_row.a = Helper.lookUp(input_row.a, (java.sql.Connection) globalMap.get("conn_tDBConnection_1"));';
    const { gaps } = await check(through('tJavaRow', { CODE: code }, 'a'), 'out.a <- f(in.a) [unknown: opaque-code]');
    expect(gaps.map(({ reason }) => reason)).toEqual(['opaque-code']);
  });

  it('assumes names when a routine fills the row', () =>
    check(
      through('tJavaRow', { CODE: 'Beans.copy(input_row, output_row);' }, 'a'),
      'out.a <- in.a [assumed: opaque-code]',
    ));

  it('keeps what it can of code that does not parse', () =>
    check(
      through('tJavaRow', { CODE: 'output_row.a = input_row.b; if (((' }, 'a b'),
      'out.a <- in.b [assumed: unparsed-java] \n out.b <- in.b [assumed: unparsed-java]',
    ));
});

describe('tJavaFlex', () => {
  const code = {
    CODE_START: 'int sum = 0; try {',
    CODE_MAIN: 'sum += row1.b; out.a = sum;',
    CODE_END: '} finally { }',
  };

  it('copies before its code', () =>
    check(through('tJavaFlex', { ...code, DATA_AUTO_PROPAGATE: true }, 'a b'), 'out.a <- f(in.b) \n out.b <- in.b'));

  it('copies after its code in the oldest version', () =>
    check(
      through('tJavaFlex', { ...code, DATA_AUTO_PROPAGATE: true, Version_V3_2: true }, 'a b'),
      'out.a <- in.a \n out.b <- in.b',
    ));

  it('copies nothing unless told to', () =>
    check(through('tJavaFlex', code, 'a b'), 'out.a <- f(in.b) \n out.b <- constant'));
});

describe('a value keeps its origin', () => {
  const later = (type: string, settings: Parameters<typeof through>[1], value: string, trigger = 'SUBJOB_OK') =>
    from(
      'tFixedFlowInput',
      { VALUES: [{ SCHEMA_COLUMN: 'x', VALUE: value }] },
      'x',
      reading('a')
        .context({ v: '' })
        .node(`${type}_1`, settings, 'a')
        .flow('tFileInputDelimited_1', 'row1', `${type}_1`)
        .trigger(`${type}_1`, trigger, 'tFixedFlowInput_1'),
    );

  it('through tFlowToIterate', () =>
    check(later('tFlowToIterate', {}, '((String)globalMap.get("row1.a"))', 'ITERATE'), 'out.x <- in.a'));
  it('through tSetGlobalVar', () =>
    check(
      later('tSetGlobalVar', { VARIABLES: [{ KEY: '"k"', VALUE: 'row1.a + 1' }] }, 'globalMap.get("k")'),
      'out.x <- f(in.a)',
    ));
  it('through a context variable', () =>
    check(later('tJavaRow', { CODE: 'context.v = input_row.a;' }, 'context.v'), 'out.x <- in.a'));
  it("through a context variable's getter", () =>
    check(later('tJavaRow', { CODE: 'context.v = input_row.a;' }, 'context.getV()'), 'out.x <- in.a'));
  it("through tMemorizeRows' global", () =>
    check(later('tMemorizeRows', {}, '((String[]) globalMap.get("tMemorizeRows_1_a"))[1]'), 'out.x <- f(in.a)'));
  it("but a command's output is not known", () =>
    check(later('tSystem', {}, 'globalMap.get("tSystem_1_OUTPUT")'), 'out.x <- [unknown: opaque-code]'));
  it('through tMemorizeRows', () => check(later('tMemorizeRows', {}, 'a_tMemorizeRows_1[1]'), 'out.x <- f(in.a)'));
});

describe("the previous row's value", () => {
  /** `/in`, a tJavaRow for each code, and `/out`. Each row has `a`, `b` and `x`. */
  function chain(...codes: string[]) {
    const start = job().context({ v: '-' }).node('tJava_1', { CODE: 'globalMap.put("k", "");' });
    const builder = reading('a b', start).trigger('tJava_1', 'SUBJOB_OK', 'tFileInputDelimited_1');
    let source = 'tFileInputDelimited_1';
    codes.forEach((code, index) => {
      const name = `tJavaRow_${index + 1}`;
      const copy = `output_row.a = input_row.a; output_row.b = input_row.b; ${index ? 'output_row.x = input_row.x;' : ''}`;
      builder.node(name, { CODE: copy + code }, 'a b x').flow(source, `row${index + 1}`, name);
      source = name;
    });
    return writing(builder, source, 'x');
  }

  it('arrives from a later component through globalMap', () =>
    check(chain('output_row.x = globalMap.get("k");', 'globalMap.put("k", input_row.a);'), 'out.x <- in.a'));
  it('arrives from a later component through the context', () =>
    check(chain('output_row.x = context.v;', 'context.v = input_row.a;'), 'out.x <- in.a'));
  it('does not where each row sets the variable first', () =>
    check(chain('context.v = input_row.b;', 'output_row.x = context.v;', 'context.v = input_row.a;'), 'out.x <- in.b'));
});

describe('a routine', () => {
  const files = {
    'code/routines/Helper_0.1.item': `package routines;
      public class Helper {
        private static final Map<String, String> cache = new HashMap<>();
        public static void keep(String key, String value) { cache.put(key, value); }
        public static String find(String key) { String found = cache.get(key); return found; }
        public static String rate(String key) { return query(key); }
        private static String query(String key) { Connection c = DriverManager.getConnection("u"); return ask(c, key); }
        public static String tidy(String text) { /* not c.executeQuery(text) */ String t = text.trim(); return t; }
        private static Helper instance;
        public static Helper get() { if (instance == null) instance = new Helper(); return instance; }
        private static String[] towns = { "Ely", "Rye" };
        public static String town() { int i = new Random().nextInt(2); return towns[i]; }
        public static void show(StringBuilder text, String more) { System.out.println(text + more); }
      }`,
  };

  it.each([
    ['Helper.keep("k", row1.b); out.x = Helper.find(row1.a);', 'out.x <- f(in.a) f(in.b) [assumed: opaque-code]'],
    ['Helper.keep("k", row1.b); out.x = Helper.tidy(row1.a);', 'out.x <- f(in.a)'],
    ['out.x = Helper.find("k");', 'out.x <- [unknown: opaque-code]'],
    ['Helper.keep("k", "v"); out.x = Helper.find("k");', 'out.x <- constant'],
    ['for (Event e : Helper.get().events()) out.x = e.text();', 'out.x <- [unknown: opaque-code]'],
    ['out.x = Helper.town();', 'out.x <- constant'],
    ['List rows = Library.fetch("orders"); out.x = rows.get(0);', 'out.x <- [unknown: opaque-code]'],
    ['out.x = Library.clean("a") + Library.randomCode();', 'out.x <- constant'],
    ['out.x = Library.clean(row1.a);', 'out.x <- f(in.a)'],
    ['out.x = UUID.randomUUID() + TalendDate.getDate("CCYY");', 'out.x <- constant'],
    ['out.x = new BufferedReader(new InputStreamReader(System.in)).readLine();', 'out.x <- [unknown: opaque-code]'],
    ['out.x = Helper.rate(row1.a);', 'out.x <- f(in.a) [unknown: opaque-code]'],
    ['StringBuilder s = new StringBuilder(row1.a); Helper.show(s, row1.b); out.x = s;', 'out.x <- f(in.a)'],
  ])('%s', (code, expected) => check(through('tJavaRow', { CODE: code }, 'a b', 'x'), expected, files));
});

it("a library's result that goes nowhere is no gap", async () => {
  const builder = through('tJavaRow', { CODE: 'Log.get().channel("a").add(row1.a); out.x = row1.a;' }, 'a', 'x');
  expect((await check(builder, 'out.x <- in.a')).gaps).toEqual([]);
});

it('the oldest tJavaFlex hands on its input row', () =>
  check(
    through('tJavaFlex', { Version_V2_0: true, CODE_MAIN: 'row1.a = row1.b;' }, 'a b'),
    'out.a <- in.b \n out.b <- in.b',
  ));

it('getColumnValue picks one column out of a dynamic one', () =>
  check(
    through('tJavaRow', { CODE: 'out.x = row1.rest.getColumnValue("city");' }, 'rest:Dynamic', 'x'),
    'out.x <- in.city',
  ));

it('a long chain of calls that change their target is followed once', () =>
  check(
    through('tJavaRow', { CODE: `Map m = new HashMap(); m${'.next().put(row1.a)'.repeat(40)}; out.x = m;` }, 'a', 'x'),
    'out.x <- f(in.a)',
  ));

it('the key of a lookup in a table of literals is a condition of the value that it picks', async () => {
  const INTABLE = [
    { code: '"K"', label: '"Kit"' },
    { code: '"S"', label: '"Service"' },
  ];
  const inputs = [{ name: 'row1' }, { name: 'kinds', entries: { code: 'row1.kind' } }];
  const builder = reading('kind')
    .node('tFixedFlowInput_1', { USE_INTABLE: true, INTABLE }, 'code label')
    .map('tMap_1', { inputs, outputs: [{ name: 'out', entries: { label: 'kinds.label' } }] })
    .flow('tFileInputDelimited_1', 'row1', 'tMap_1')
    .flow('tFixedFlowInput_1', 'kinds', 'tMap_1', { lookup: true });
  await check(writing(builder, 'tMap_1', 'label'), 'out.label <- if(in.kind) \n out rows: join in.kind');
});
