import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { exampleWith, run } from '../cli/run';
import { DATABASE, mapping, passing, serviceOf } from '../graph/support';
import { reportText } from './support';

const KINDS = ['spec', 'privacy', 'migration'] as const;
const HOSTILE = '<img src=x onerror=alert(1)> | [a](http://example.com) ``` \\u202e';

describe.each(KINDS)('the %s report', (kind) => {
  test('comes in four formats from the command line', async () => {
    const folder = exampleWith();
    for (const extension of ['md', 'json', 'html', 'xlsx']) {
      const { status, stderr } = await run(folder, ['report', '.', '--kind', kind, '--out', `out/r.${extension}`]);
      expect([status, stderr]).toEqual([0, expect.stringMatching(/^Wrote the .* of \d+ jobs/)]);
    }
    expect(readdirSync(`${folder}/out`)).toHaveLength(4);
  });

  test("keeps users' text as text", async () => {
    const entries = { email: `in.x + "${HOSTILE}"\n+ "more"` };
    const jobs = { Load: mapping('a', HOSTILE.replace('\\u202e', '\u202e'), { reads: 'x', entries }) };
    const markdown = await marked(await reportText(kind, 'md', jobs));
    const { folder } = serviceOf(jobs);
    await run(folder, ['report', '.', '--kind', kind, '--out', 'r.html']);
    const page = readFileSync(`${folder}/r.html`, 'utf8');
    for (const html of [markdown, page]) {
      expect(html).toContain('onerror');
      expect(html).not.toMatch(/<img|href="http|\u202e/);
    }
  });
});

test('a block of code gives no secret away, however the secret travels', async () => {
  const Load = passing('a', 'b', 'x')
    .node('tJava_1', { CODE: 'String s = "first-made-up"; globalMap.put("v", s);' })
    .node('tJava_2', { CODE: 'String t = "second-made-up"; context.db_password = t;' })
    .node('tPostgresqlConnection_1', { ...DATABASE, PASS: '(String) globalMap.get("v")' });
  const { service } = serviceOf({ Load });
  const told = JSON.stringify((await service.jobs())[0]!.components.flatMap(({ instructions }) => instructions));
  expect(told).toContain('globalMap.put');
  expect(told).not.toContain('made-up');
});

test('a report shows its progress, and one that is cancelled leaves no file', async () => {
  const { service, folder } = serviceOf({ A: passing('a', 'b', 'x'), B: passing('b', 'c', 'x') });
  const [cancelling, seen] = [new AbortController(), new Array<string>()];
  const onProgress = (done: number, total: number) => {
    seen.push(`${done}/${total}`);
    cancelling.abort();
  };
  await expect(
    service.report(`${folder}/r.md`, { kind: 'spec', signal: cancelling.signal, onProgress }),
  ).rejects.toThrow('aborted');
  expect([seen, existsSync(`${folder}/r.md`)]).toEqual([['1/2'], false]);
});

test('a format that the kind lacks is refused with those that it has', async () => {
  const { service } = serviceOf({});
  await expect(service.report('r.csv', { kind: 'spec' })).rejects.toThrow('must end in .md, .json, .html or .xlsx');
});
