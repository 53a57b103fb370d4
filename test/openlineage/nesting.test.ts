import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { JobLineage } from '../../server/src/model/job-lineage';
import { buildEvents } from '../../server/src/openlineage/events';
import { calling } from './lineage-builder';
import { schemaErrors } from './validate';

/** The names that Marquez would show, once each parent has proved to be an earlier run. */
function paths(jobs: JobLineage[], allJobs = jobs): string[] {
  const byRun = new Map<string, string>();
  for (const event of buildEvents(jobs, { allJobs, nest: true }).filter(({ eventType }) => eventType === 'COMPLETE')) {
    const { parent } = event.run.facets;
    expect(schemaErrors(event)).toEqual([]);
    if (parent) {
      expect(byRun.get(parent.run.runId)).toBe(parent.job.name);
      expect(byRun.get(parent.root.run.runId)).toBe(parent.job.name.split('.')[0]);
    }
    byRun.set(event.run.runId, parent ? `${parent.job.name}.${event.job.name}` : event.job.name);
  }
  return [...byRun.values()];
}

const chain = [calling('Top', 'Middle', 'Middle'), calling('Middle', 'Leaf'), calling('Leaf'), calling('Alone')];

test('there is no parent unless it is asked for', () => {
  expect(buildEvents(chain).filter((event) => event.run.facets.parent)).toEqual([]);
});

test('a chain nests, parents first', () => {
  expect(paths(chain)).toEqual(['Alone', 'Top', 'Top.Middle', 'Top.Middle.Leaf']);
});

test('a selected child brings the jobs above it, and none below', () => {
  expect(paths([chain[1]!], chain)).toEqual(['Top', 'Top.Middle']);
});

test('a child with several callers goes under the one nearest to a root', () => {
  const jobs = [calling('A', 'B'), calling('B', 'Shared'), calling('Z', 'Shared'), calling('Shared')];
  expect(paths(jobs)).toEqual(['A', 'Z', 'A.B', 'Z.Shared']);
});

test('a helper that 500 jobs call is sent once', () => {
  const callers = Array.from({ length: 500 }, (_, index) => calling(`Job${index}`, 'Log'));
  expect(paths([...callers, calling('Log')]).filter((path) => path.endsWith('Log'))).toEqual(['Job0.Log']);
});

test('a cycle that nothing calls is opened at one of its own jobs', () => {
  const jobs = [calling('Below'), calling('Ping', 'Pong'), calling('Pong', 'Ping', 'Below'), calling('Self', 'Self')];
  expect(paths(jobs)).toEqual(['Self', 'Pong', 'Pong.Ping', 'Pong.Below']);
});

test('a path that would be too long starts again', () => {
  const [a, b, c] = ['A', 'B', 'C'].map((letter) => letter.repeat(100)) as [string, string, string];
  expect(paths([calling(a, b), calling(b, c), calling(c, 'D'), calling('D')])).toEqual([a, `${a}.${b}`, c, `${c}.D`]);
});

test('whatever the calls, each job is sent exactly once', () => {
  const names = [...'ABCDEFG'];
  const callLists = fc.array(fc.subarray([...names, 'Missing'], { maxLength: 3 }), { minLength: 7, maxLength: 7 });
  const property = fc.property(callLists, (calls) => {
    const sent = paths(names.map((name, index) => calling(name, ...calls[index]!)));
    expect(sent.map((path) => path.at(-1)).sort()).toEqual(names);
  });
  fc.assert(property, { seed: 1 });
});
