import { expect, it } from 'vitest';
import { job } from '../support/job-builder';
import { analyse, check, datasets, from, reading, through, writing } from '../support/lineage';

const mapping = (expression: string, builder = job()) => {
  const tables = { inputs: [{ name: 'row1' }], outputs: [{ name: 'out', entries: { x: expression } }] };
  return writing(
    reading('a b', builder).map('tMap_1', tables).flow('tFileInputDelimited_1', 'row1', 'tMap_1'),
    'tMap_1',
    'x',
  );
};
const codes = (arm: (code: number) => string) => Array.from({ length: 600 }, (_, code) => arm(code)).join('');

it.each([
  ['row1.a;; // row1.b;', 'in.a'],
  ['row1.a; /* row1.b', 'in.a'],
  ['row1.a + ";" // and\r+ row1.b', 'f(in.a) f(in.b)'],
  ['row1.a; System.out.println(row1.b)', 'in.a'],
  ['row1.a; if (row1.b == null) out.x = "";', 'f(in.a) if(in.b) [assumed: opaque-code]'],
  ['start_Hash.get("tMap_1") + nb_line_tLogRow_1', 'constant'],
  ['rs_tDBInput_1.getString(1)', '[unknown: unknown-variable]'],
])('the expression %j', (expression, sources) => check(mapping(expression), `out.x <- ${sources}`));

it('a long chain of ?: or else if is not deep', async () => {
  await check(mapping(`${codes((code) => `row1.a == ${code} ? "c" : `)}row1.b`), 'out.x <- if(in.a) f(in.b)');
  const CODE = `${codes((code) => `if (row1.a == ${code}) out.x = "c"; else `)} out.x = row1.b;`;
  await check(through('tJavaRow', { CODE }, 'a b', 'x'), 'out.x <- if(in.a) f(in.b)');
});

it.each([
  ['out.x = row1.a; /* out.x = row1.b;', 'in.a'],
  ['String t = ""; switch (1) { case 1: t = row1.a; case 2: out.x = t; break; case 3: t = row1.b; }', 'f(in.a)'],
  ['int n = 0; for (;;) { if (n > row1.a) break; n++; } out.x = n;', 'if(in.a)'],
  ['out.x = "a"; if (row1.a == null) { out.x = "b" row1.b; }', undefined],
])('the code %j', async (CODE, sources) => {
  const builder = through('tJavaRow', { CODE }, 'a b', 'x');
  if (sources) await check(builder, `out.x <- ${sources}`);
  else expect((await analyse(builder)).outputs[0]?.columns[0]?.status).toBe('assumed');
});

it("a tMap's cell can read an earlier one of its output", async () => {
  const tables = { inputs: [{ name: 'row1' }], outputs: [{ name: 'out', entries: { x: 'row1.a', y: 'out_tmp.x' } }] };
  const builder = reading('a').map('tMap_1', tables).flow('tFileInputDelimited_1', 'row1', 'tMap_1');
  await check(writing(builder, 'tMap_1', 'x y'), 'out.x <- in.a \n out.y <- in.a');
});

it('globalBuffer holds what tBufferOutput received', async () => {
  const builder = mapping('globalBuffer.get(0)[0]')
    .node('tFileInputDelimited_2', { FILENAME: '"/kept"' }, 'k')
    .node('tBufferOutput_1', {}, 'k')
    .flow('tFileInputDelimited_2', 'row2', 'tBufferOutput_1');
  await check(builder, 'out.x <- f(kept.k)');
});

it('a context value is not Java source', async () => {
  const context = job().context({ folder: String.raw`"D:\2024\sales\\u0041"` });
  const lineage = await analyse(from('tFileInputDelimited', { FILENAME: 'context.folder + "/a.csv"' }, 'a', context));
  expect(datasets(lineage)[0]).toBe('< file D:/2024/sales/u0041/a.csv');
});
