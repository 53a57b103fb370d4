import { expect, test } from 'vitest';
import { jobsWithRealRuns } from '../../server/src/transport/marquez-runs';
import { Sender } from '../../server/src/transport/send';
import { startCollector } from '../support/collector';

const jobs = Array.from({ length: 250 }, (_, at) => ({ name: `job${at}`, latestRun: { facets: {} } }));

/** Canned answers. `orderFor` gives the list as it is sorted for the page at an offset. */
async function read(orderFor: (offset: number) => object[]) {
  let requests = 0;
  const { url } = await startCollector(undefined, {
    read: (path) => {
      const query = new URL(path, 'http://localhost').searchParams;
      const offset = Number(query.get('offset'));
      requests++;
      return { jobs: orderFor(offset).slice(offset, offset + Number(query.get('limit'))) };
    },
  });
  return { found: (await jobsWithRealRuns(new Sender({ url }), 'etl')).size, requests };
}

test('a list is read page by page', async () => {
  expect(await read(() => jobs)).toEqual({ found: 250, requests: 3 });
});

test('jobs with one time, whose order differs from page to page, are all found', async () => {
  const shifted = (offset: number) => [...jobs.slice(-1 - offset / 10), ...jobs.slice(0, -1 - offset / 10)];
  expect(await read(shifted)).toEqual({ found: 250, requests: 4 });
});
