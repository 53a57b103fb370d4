import path from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { openWorkspace } from '../../server/src/api/open-workspace';
import type { JobLineage } from '../../server/src/model/job-lineage';
import { normalisePath } from '../../server/src/workspace/files/disk';
import { documented } from '../support/component-table';

let jobs: JobLineage[];

beforeAll(async () => {
  const workspace = await openWorkspace({ roots: [normalisePath(path.resolve('../shared/corpus'))] });
  await workspace.index();
  jobs = workspace.jobs();
  return () => workspace.close();
});

it("at most 3% of output columns are unknown or assumed, those behind projects' own components aside", () => {
  const columns = jobs.flatMap(({ outputs }) => outputs.flatMap(({ columns }) => columns));
  const counted = columns.filter(
    ({ gaps }) => gaps.length === 0 || gaps.some(({ reason }) => reason !== 'custom-component'),
  );
  expect(counted.length).toBeGreaterThan(10_000);
  expect(counted.filter(({ gaps }) => gaps.length > 0).length / counted.length).toBeLessThanOrEqual(0.03);
});

it('no component or job ends in an internal error', () => {
  expect(jobs.flatMap(({ gaps }) => gaps.filter(({ reason }) => reason === 'internal-error'))).toEqual([]);
});

it('no component that the manual calls unseen is in a job', () => {
  const used = new Set(jobs.flatMap(({ components }) => components.map(({ type }) => type)));
  expect(documented('never seen').filter((type) => used.has(type))).toEqual([]);
});
