import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import type { JobLineage } from '../../server/src/model/job-lineage';
import type { Place } from '../../server/src/model/place';
import { job } from '../support/job-builder';
import { datasets, edges, from, through } from '../support/lineage';
import { folderOf, indexed, item, open, type Files } from '../workspace/support';

const EXAMPLE = path.resolve('examples/RETAIL_DW');
const example: Record<string, string> = Object.fromEntries(
  readdirSync(EXAMPLE, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.(?:item|properties|project)$/.test(name))
    .map((name) => [name.replaceAll('\\', '/'), readFileSync(path.join(EXAMPLE, name), 'utf8')]),
);
const jobFiles = Object.keys(example).filter((name) => /^process\/.*\.item$/.test(name));

describe('the lineage is unchanged by', () => {
  async function factsOf(change: (xml: string) => string | Buffer): Promise<string[]> {
    const files: Files = { ...example, ...Object.fromEntries(jobFiles.map((name) => [name, change(example[name]!)])) };
    const { workspace } = await indexed(files);
    return workspace
      .jobs()
      .flatMap((lineage) =>
        [...datasets(lineage), ...edges(lineage), ...lineage.problems.map(({ code }) => code)].map(
          (fact) => `${lineage.job.name} ${fact}`,
        ),
      )
      .sort();
  }

  function shuffled<T>(values: T[], seed: number): T[] {
    return fc.sample(fc.shuffledSubarray(values, { minLength: values.length }), { seed, numRuns: 1 })[0]!;
  }

  function reordered(text: string, pattern: RegExp, seed: number): string {
    const parts = shuffled(text.match(pattern) ?? [], seed);
    return text.replace(pattern, () => parts.pop()!);
  }

  const CHANGES: Record<string, (xml: string, seed: number) => string | Buffer> = {
    'the order of nodes and links': (xml, seed) =>
      reordered(reordered(xml, /<node [^]*?<\/node>/g, seed), /<connection [^]*?<\/connection>/g, seed),
    'the names of flows': (xml, seed) =>
      [...xml.matchAll(/connectorName="FLOW" label="(\w+)"/g)].reduce(
        (text, [, label], index) =>
          text.replace(
            new RegExp(
              `(?<=<(?:connection|metadata|inputTables|outputTables) [^>]*(?:label|name)=")${label}(?=")|(?<=(?:expression|expressionFilter)="[^"]*)\\b${label}(?=\\.)`,
              'g',
            ),
            `flow_${seed}_${index}`,
          ),
        xml,
      ),
    'where components stand': (xml, seed) =>
      xml.replace(/(pos[XY])="(-?\d+)"/g, (_, axis, value) => `${axis}="${(value * seed) % 997}"`),
    'the order of attributes': (xml, seed) =>
      xml.replace(/<\w[^\s>]*(?: [\w:]+="[^"]*")+/g, (tag) => reordered(tag, / [\w:]+="[^"]*"/g, seed)),
    'XML escapes': (xml, seed) =>
      xml.replaceAll('&quot;', seed % 2 ? '&#34;' : '&#x22;').replaceAll('SELECT', '&#83;ELECT'),
    'line ends and encoding': (xml, seed) =>
      iconv.encode(xml.replaceAll('\n', seed % 2 ? '\r\n' : '\r'), ['utf8', 'utf-16le', 'utf-16be'][seed % 3]!, {
        addBOM: true,
      }),
  };

  it.each(Object.entries(CHANGES))('%s', async (_, change) => {
    const original = await factsOf((xml) => xml);
    expect(original.length).toBeGreaterThan(30);
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: 2, max: 9999 }), async (seed) => {
        expect(jobFiles.some((name) => String(change(example[name]!, seed)) !== example[name])).toBe(true);
        expect(await factsOf((xml) => change(xml, seed))).toEqual(original);
      }),
      { seed: 7, numRuns: 3 },
    );
  });
});

describe('damage never ends in an internal error or a range outside its file', () => {
  const SPLINTERS = [
    '"',
    "'",
    '(',
    ')',
    '{',
    '}',
    '<',
    '>',
    '&',
    '&#0;',
    '\\',
    ';',
    '.',
    '+',
    '?',
    '/*',
    '\n',
    '\uD83D',
    'null',
    'context.',
    '__proto__',
    'constructor',
    '</node>',
  ];

  function damaged(text: string): fc.Arbitrary<string> {
    const edit = fc.tuple(
      fc.nat(text.length),
      fc.oneof(fc.nat(12), fc.nat(text.length)),
      fc.constantFrom('', ...SPLINTERS),
    );
    return fc
      .array(edit, { minLength: 1, maxLength: 4 })
      .map((edits) =>
        edits.reduce(
          (result, [at, length, splinter]) => result.slice(0, at) + splinter + result.slice(at + length),
          text,
        ),
      );
  }

  function placesIn(value: unknown, seen = new Set<unknown>()): Place[] {
    if (typeof value !== 'object' || value === null || seen.has(value)) return [];
    seen.add(value);
    if ('file' in value && 'start' in value && 'end' in value) return [value as Place];
    return (value instanceof Map ? [...value.values()] : Object.values(value)).flatMap((inner) =>
      placesIn(inner, seen),
    );
  }

  async function survives(files: Files, name: string, texts: fc.Arbitrary<string>, numRuns: number): Promise<void> {
    const folder = folderOf(files);
    const workspace = await open(folder);
    await fc.assert(
      fc.asyncProperty(texts, async (text) => {
        workspace.setOpenText(`${folder}/${name}`, text);
        await workspace.index();
        const jobs: JobLineage[] = workspace.jobs();
        expect(jobs.flatMap(({ gaps }) => gaps.filter(({ reason }) => reason === 'internal-error'))).toEqual([]);
        const places = placesIn([jobs, workspace.problems()]).filter(({ file }) => file.endsWith(name));
        expect(places.filter(({ start, end }) => !(start >= 0 && start <= end && end <= text.length))).toEqual([]);
      }),
      { seed: 11, numRuns },
    );
  }

  const LOAD = 'process/Load_0.1';

  it('in an item', async () => {
    const name = jobFiles.find((each) => each.includes('LoadSales'))!;
    await survives(example, name, damaged(example[name]!), 150);
  });

  it("in an item's values", async () => {
    const name = jobFiles.find((each) => each.includes('LoadSales'))!;
    const xml = example[name]!;
    const values = [...xml.matchAll(/(?<=(?:value|expression|name|label|source|target|metaname)=")[^"]+/g)];
    const swaps = fc.array(
      fc.tuple(
        fc.constantFrom(...values),
        fc.constantFrom('', 'constructor', '__proto__', ...values.map(([text]) => text)),
      ),
      { minLength: 10, maxLength: 60 },
    );
    const texts = swaps.map((chosen) => {
      const replacements = new Map(chosen.map(([found, text]) => [found.index, text]));
      return xml.replace(
        /(?<=(?:value|expression|name|label|source|target|metaname)=")[^"]+/g,
        (text, index: number) => replacements.get(index) ?? text,
      );
    });
    await survives(example, name, texts, 150);
  });

  it('in Java', () => {
    const code = `String s = String.format("%s/%d", context.dir, input_row.b).replace("a", "b");
      for (String p : s.split(",")) { if (p == null) continue; else globalMap.put("k" + p, (int) p.length() * -2); }
      try { switch (input_row.b) { case 1: output_row.a = new StringBuilder().append(s); break; default: context.dir += x -> x; } } catch (Exception e) { }`;
    return survives(
      item(LOAD),
      `${LOAD}.item`,
      damaged(code).map((CODE) => through('tJavaRow', { CODE }, 'a b').xml()),
      300,
    );
  });

  it('in SQL and its connection', () => {
    const query = `"with w as (select a, sum(b) s from " + context.schema + ".t group by a) select w.*, case when u.x > 0 then u.y end from w join u on u.a = w.a; insert into v select * from u"`;
    const url = '"jdbc:sqlserver://user:pw@db\\\\one:1433;databaseName=" + context.schema';
    const texts = fc
      .tuple(damaged(query), damaged(url))
      .map(([QUERY, URL]) =>
        from('tJDBCInput', { QUERY, URL }, 'a s rest:Dynamic', job().context({ schema: '' })).xml(),
      );
    return survives(item(LOAD), `${LOAD}.item`, texts, 300);
  });

  it('in a context file', () => {
    const builder = job()
      .context({ dir: '/a', 'port:Integer': '1' })
      .settings({ IMPLICIT_TCONTEXTLOAD: true, IMPLICIT_TCONTEXTLOAD_FILE: '"load.cfg"', FIELDSEPARATOR: '"="' });
    const files = {
      ...item(LOAD, from('tFileInputRaw', { FILENAME: 'context.dir + context.port' }, 'a', builder).xml()),
      'context/load.cfg': '',
    };
    return survives(files, 'context/load.cfg', damaged('# note\r\ndir="/data/in"\r\nport=5432\r\nother=\r\n'), 100);
  });
});
