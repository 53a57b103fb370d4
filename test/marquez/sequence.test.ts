import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readExport } from '../cli/run';
import { copy, sqlProject } from './project';
import { read, sentEdges, storedEdges, type StoredDataset } from './stored';

const name = fc.constantFrom('A', 'B', 'C', 'D');
const table = fc.constantFrom('t1', 't2', 't3');
const column = fc.constantFrom('x', 'y', 'z');
const edit = fc.record({ name, target: table, source: fc.constantFrom('s1', 's2'), to: column, from: column });
const step = fc.record({
  edits: fc.array(edit, { minLength: 1, maxLength: 2 }),
  rename: fc.option(fc.tuple(name, name), { freq: 2 }),
  isAliased: fc.boolean(),
  tag: fc.constantFrom('gold', 'silver'),
  context: fc.constantFrom('Default', 'Default', 'Test'),
  flags: fc.subarray(['--changed-only']),
});

test.each([1, 2])('after the edits and emits of seed %i, Marquez holds what was last sent', async (seed) => {
  const project = sqlProject();
  const jobs = new Map<string, string>();
  const named = new Set<string>();
  const namespaces = new Set([project.jobNamespace]);
  for (const { edits, rename, isAliased, tag, context, flags } of fc.sample(step, { seed, numRuns: 8 })) {
    for (const each of jobs.keys()) project.removeJob(each);
    for (const { name, target, source, to, from } of edits) jobs.set(name, copy(target, source, to, from));
    const moved = rename && jobs.get(rename[0]);
    if (moved && jobs.delete(rename[0])) jobs.set(rename[1], moved);
    for (const [name, sql] of jobs) project.setJob(name, sql);
    const namespaceAliases = isAliased ? { [project.namespace]: project.namespace.replace('.com', '.net') } : {};
    project.configure({ context, namespaceAliases, tags: [{ tags: [tag] }] });

    for (const line of (await project.emit('--dry-run')).stdout.split('\n')) named.add(line);
    await project.emit('--prune', '--out', 'out', ...flags);

    const { completed } = readExport(`${project.folder}/out`);
    expect(await project.jobNames()).toEqual([...jobs.keys()].sort());
    for (const { job, inputs, outputs } of completed) {
      const ids = (datasets: typeof inputs) => datasets.map(({ namespace, name }) => ({ namespace, name }));
      const stored = await read('namespaces', job.namespace, 'jobs', job.name);
      expect(stored).toMatchObject({ inputs: ids(inputs), outputs: ids(outputs), tags: [tag] });
      for (const { namespace } of [...inputs, ...outputs]) namespaces.add(namespace);
    }
    const outputs = completed.flatMap((event) => event.outputs);
    for (const { namespace, name, facets } of outputs) {
      const stored = await read<StoredDataset>('namespaces', namespace, 'datasets', name);
      const sent = outputs.filter((each) => each.name === name).flatMap(sentEdges);
      const isStale = (edge: string) => !sent.includes(edge) && named.has(`stale edge ${namespace} ${name} ${edge}`);
      expect(storedEdges(stored).filter((edge) => !isStale(edge))).toEqual([...new Set(sent)].sort());
      expect(stored.fields.map((each) => each.name).sort()).toEqual(
        facets.schema!.fields.map((each) => each.name).sort(),
      );
    }
    await read('namespaces');
    for (const namespace of namespaces)
      for (const list of ['datasets', 'jobs']) await read('namespaces', namespace, list);
    expect((await project.emit('--dry-run')).stdout).not.toMatch(/^(?:new|changed|leftover)/m);
  }
});
