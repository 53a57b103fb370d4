import { describe, expect, it } from 'vitest';
import { check, from, reading, through } from '../support/lineage';

describe('tJavaRow', () => {
  it.each([
    ['output_row.x = input_row.a;', 'out.x <- in.a'],
    ['out.x = row1.a;', 'out.x <- in.a'],
    ['', 'out.x <- constant'],
    ['String s = input_row.a; s += input_row.b; output_row.x = s;', 'out.x <- f(in.a) f(in.b)'],
    ['output_row.x = input_row.a; output_row.x = input_row.b;', 'out.x <- in.b'],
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
    const { gaps } = await check(through('tJavaRow', { CODE: code }, 'a'), 'out.a <- f(in.a)');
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
      'out.a <- in.b \n out.b <- in.b [assumed: unparsed-java]',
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
  it('through tMemorizeRows', () => check(later('tMemorizeRows', {}, 'a_tMemorizeRows_1[1]'), 'out.x <- f(in.a)'));
});
