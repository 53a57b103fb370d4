import { describe, expect, it } from 'vitest';
import { job } from '../support/job-builder';
import { analyse, from } from '../support/lineage';
import type { Files } from '../workspace/support';

/** The text of an expression, as the name of the file that it gives. */
async function textOf(expression: string, code = '', files: Files = {}): Promise<string> {
  const builder = job()
    .context({ dir: '/data', env: '"prod"', 'year:Integer': '2024', 'full:Boolean': 'true', none: '' })
    .node('tJava_1', { CODE: code })
    .trigger('tJava_1', 'SUBJOB_OK', 'tFileInputRaw_1');
  const lineage = await analyse(from('tFileInputRaw', { FILENAME: expression }, 'a', builder), files);
  return lineage.inputs[0]!.dataset.name;
}

it.each([
  ['context.dir + "/a" + 1 + 2', '/data/a12'],
  ['context.year - 1 + 2 + "_a"', '2025_a'],
  ['context.dir.concat("/" + context.env.toUpperCase())', '/data/PROD'],
  ['String.format("%s/%2$s_%03d.csv", context.dir, jobName, 7)', '/data/Load_*.csv'],
  ['new StringBuilder(context.dir).append(\'/\').append("a").toString()', '/data/a'],
  ['new java.io.File(context.dir, "a").getAbsolutePath()', '/data/a'],
  ['context.dir + java.io.File.separator + " a.b ".trim().replace(".", "_").substring(1)', '/data/_b'],
  ['"a.b".replaceAll("\\\\.", "-")', 'a-b'],
  ['"/x" + "aab".replaceAll("a+", "")', '/x*'],
  ['context.env.equals("prod") && context.full ? "/live" : "/test"', '/live'],
  ['Math.random() > 0.5 ? "/in/day_a.csv" : "/in/day_b.csv"', '/in/day_*.csv'],
  ['"/a_" + TalendDate.getDate("YYYY") + pid + ".csv"', '/a_*.csv'],
  ["\"/\" + ('a' + 1) + 'b' + 1", '/98b1'],
  ['"/v" + 1.50f + "_" + 2d + "_" + (1.0 + 1)', '/v1.5_2.0_*'],
  ['context.getDir() + "/" + (new Integer(5) + 1)', '/data/6'],
  ['context.none + "/a"', 'context.none/a'],
  ['context.getProperty("dir") + "/\\u00e9";', '/data/é'],
  ['"/line\none"', '/line\none'],
])('%s is %s', async (expression, expected) => {
  expect(await textOf(expression)).toBe(expected);
});

describe('after statements', () => {
  it.each([
    ['context.dir = context.dir + "/" + context.year;', '/data/2024'],
    ['StringBuilder b = new StringBuilder(); b.append("/a").append("/b"); context.dir = b.toString();', '/a/b'],
    ['globalMap.put("k", "/g"); context.dir = (String) globalMap.get("k");', '/g'],
    ['if (context.year > 2000) context.dir = "/new"; else context.dir = "/old";', '/new'],
    ['String s = null; if (new Date().getDay() == 1) s = "/monday"; context.dir = s;', '/monday'],
    ['for (int i = 0; i < 3; i++) context.dir = "/part_" + i;', '/part_*'],
    ['try { context.dir = "/a/x"; } catch (Exception e) { context.dir = "/a/y"; }', '/a/*'],
    ['context.setProperty("dir", "/ignored");', '/data'],
  ])('%s gives %s', async (code, expected) => {
    expect(await textOf('context.dir + "/f"', code)).toBe(`${expected}/f`);
  });

  it('text that doubles in nested loops stays bounded', async () => {
    const code = `${'while (true) {'.repeat(30)} ${'context.dir += context.dir;'.repeat(40)} ${'}'.repeat(30)}`;
    expect(await textOf('context.dir + "/f"', code)).toBe('*/f');
  });
});

describe('routines', () => {
  const files = {
    'code/routines/Paths2_0.1.item': `package routines;
      public class Paths2 {
        public static final String ROOT = "/srv";
        public static String inbox(String name) { return ROOT + "/inbox/" + name; }
        public static String dated(String name) { String day = today(); return name + day; }
        public static String forever(String name) { return forever(name); }
      }`,
  };

  it.each([
    ['routines.Paths2.ROOT + "/a"', '/srv/a'],
    ['Paths2.inbox(context.env)', '/srv/inbox/prod'],
    ['"/a" + Paths2.dated("x")', '/a*'],
    ['"/a" + Paths2.forever("x")', '/a*'],
  ])('%s is %s', async (expression, expected) => {
    expect(await textOf(expression, '', files)).toBe(expected);
  });
});

it('an override replaces a part of an expression, whatever its white space', async () => {
  const files = {
    'talendExpressionOverrides.csv': 'job,component,expression,replacement\nLoad,,"Env.root( 1 )","""/srv"""\n',
  };
  expect(await textOf('Env.root(1) + "/a"', '', files)).toBe('/srv/a');
});

it.each([
  ['StringBuilder s = new StringBuilder("a1"); s.replace(1, 2, "z"); globalMap.put("f", s.toString());', '/in_*'],
  ['StringBuilder s = new StringBuilder("ab"); s.reverse(); globalMap.put("f", s.toString());', '/in_*'],
  ['String s = "ab"; s.replace("a", "z"); globalMap.put("f", s);', '/in_ab'],
  ['StringBuilder s = new StringBuilder("a"); Util.stamp(s); globalMap.put("f", s.toString());', '/in_*'],
  ['File d = new File("a"); FileUtils.forceMkdir(d); globalMap.put("f", d.getPath());', '/in_a'],
  ['String s = "a"; while (Math.random() > 0.5) s = "b"; globalMap.put("f", s);', '/in_*'],
  ['globalMap.put("f", "a"); globalMap.putIfAbsent("f", "b");', '/in_*'],
])('gives no stale text after %s', async (code, expected) => {
  expect(await textOf('"/in_" + globalMap.get("f")', code)).toBe(expected);
});
