import { readdirSync } from 'node:fs';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { openWorkspace } from '../../server/src/api/open-workspace';
import { datasetsOf, subjectOf, typeOf, type AnyEvent } from '../../server/src/model/event';
import { EventStream, type EventOptions } from '../../server/src/openlineage/events';
import { faultsOf } from '../../server/src/openlineage/faults';
import { eventOptionsOf } from '../../server/src/openlineage/settings';
import { eventFileName } from '../../server/src/transport/event-files';
import { adapted } from '../../server/src/transport/targets';
import { schemaErrors } from '../openlineage/validate';

const CORPUS = path.resolve(__dirname, '../../../shared/corpus');
const projects = readdirSync(CORPUS, { withFileTypes: true }).filter((entry) => entry.isDirectory());
const SHAPES: EventOptions[] = [
  { kinds: ['run', 'job', 'dataset'], nest: true, ownership: true },
  { kinds: ['run'], per: 'output', nest: true },
];
const seen = new Set<string>();
let total = 0;

test.each(projects.map(({ name }) => name))('every event of %s is valid', async (name) => {
  const workspace = await openWorkspace({ roots: [path.join(CORPUS, name).replaceAll(path.sep, '/')] });
  await workspace.index();
  const errors: string[] = [];
  for (const shape of SHAPES) {
    const files = new Set<string>();
    const stream = new EventStream(workspace.jobs(), {
      ...eventOptionsOf(workspace),
      ...shape,
      configurationOf: () => ({ tags: [{ tags: ['a:b'] }], columnTags: [{ column: '*id', tags: ['key'] }] }),
    });
    for (const event of [...stream.units()].flat()) {
      const forms =
        typeOf(event) === 'COMPLETE' ? [event, adapted(event, 'datahub'), adapted(event, 'openmetadata')] : [event];
      const found = [...forms.flatMap(schemaErrors), ...faultsOf(event)];
      if (/CANARYSECRET/i.test(JSON.stringify(event))) found.push('A secret leaks');
      if (files.size === files.add(eventFileName(event)).size) found.push('Its file name is taken');
      errors.push(...found.map((error) => `${subjectOf(event).name}: ${error}`));

      const { run, job } = event as AnyEvent;
      for (const owner of [run, job, ...datasetsOf(event)]) for (const key in owner?.facets) seen.add(key);
      seen.add(typeOf(event));
      total++;
    }
  }
  await workspace.close();
  expect([...new Set(errors)].slice(0, 10)).toEqual([]);
});

test('the corpus holds every kind of event, and every facet that needs no alias or git remote', () => {
  const facets = `columnLineage dataSource datasetType documentation extractionError jobType lifecycleStateChange
    ownership parent processing_engine schema sourceCode sql tags talend_export talend_location`;
  expect([...seen]).toEqual(expect.arrayContaining(['START', 'COMPLETE', 'JOB', 'DATASET', ...facets.split(/\s+/)]));
});

afterAll(() => console.log(`${total} events of ${projects.length} folders`));
