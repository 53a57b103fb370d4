import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { EventsResult, ExportResult } from '../../server/src/protocol/workspace';
import { temporaryFolder } from '../support/temporary-folder';
import { openFiles } from './support/client';
import { copyJob, FAMILY } from './support/jobs';

const files = {
  ...FAMILY,
  'SHOP/process/subway/Other_0.1.item': copyJob('"/a"').xml(),
  'SHOP/process/subway/Other_0.2.item': copyJob('"/b"').xml(),
  'SHOP/process/subway/Cut_0.1.item': copyJob('"/c"').xml().slice(0, 500),
};

async function check(scope: string[] | undefined, nest = false) {
  const client = await openFiles(files);
  const params = { uris: scope?.map((file) => client.uri(file)), nest };
  const { events, skipped } = await client.connection.sendRequest<EventsResult>('talendLineage/events', params);
  return { jobs: events.filter(({ eventType }) => eventType === 'START').map(({ job }) => job.name), skipped };
}

test('gives the whole workspace, and says what it could not read', async () => {
  expect(await check(undefined)).toEqual({
    jobs: ['Child', 'Other', 'Parent'],
    skipped: [expect.stringContaining('Cut_0.1.item')],
  });
});

test('gives a folder, and not its neighbour with a longer name', async () => {
  expect(await check(['SHOP/process/sub'])).toEqual({ jobs: ['Child'], skipped: [] });
});

test('adds the parents of a nested job', async () => {
  expect((await check(['SHOP/process/sub/Child_0.1.item'], true)).jobs).toEqual(['Parent', 'Child']);
});

test('says why a file has no events', async () => {
  expect(await check(['SHOP/process/subway/Other_0.1.item'])).toEqual({
    jobs: [],
    skipped: ['Other_0.1.item is an older version of its job.'],
  });
});

test("exports as the command does, which keeps an unreadable job's earlier events", async () => {
  const client = await openFiles(FAMILY);
  const folder = temporaryFolder();
  const exported = (uris?: string[]) =>
    client.connection.sendRequest<ExportResult>('talendLineage/export', { folder, uris, nest: false });
  await exported();
  const written = readdirSync(folder);
  expect(written).toContain('export-summary.json');
  await client.afterIndexing(() => client.type('SHOP/process/Parent_0.1.item', '<talendfile:ProcessType'));
  const { summary, failures, lines } = await exported();
  expect(summary.join(' ')).toMatch(/^Wrote 2 events.*Kept 2 earlier events/);
  expect([failures, lines]).toEqual([[], summary]);
  expect((await exported([client.uri('SHOP/none')])).jobCount).toBe(0);
  expect(readdirSync(folder)).toEqual(written);
});

test('an export names the files that it could not write', async () => {
  const client = await openFiles(FAMILY);
  const folder = temporaryFolder();
  mkdirSync(`${folder}/export-summary.json/taken`, { recursive: true });
  const { summary, failures } = await client.connection.sendRequest<ExportResult>('talendLineage/export', { folder });
  expect(summary).toEqual([expect.stringMatching(/^Wrote \d+ events/)]);
  expect(failures).toEqual([expect.stringMatching(/^Could not update .*export-summary.json/)]);
});

test('asks git where a job lies, unless the workspace is untrusted', async () => {
  const client = await openFiles(FAMILY);
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd: client.root,
      stdio: 'ignore',
    });
  git('init');
  git('remote', 'add', 'origin', 'https://git.example.com/etl.git');
  git('add', '.');
  git('commit', '--no-gpg-sign', '-m', 'Jobs');
  const hasLocation = async (withoutGit: boolean) => {
    const { events } = await client.connection.sendRequest<EventsResult>('talendLineage/events', {
      nest: false,
      withoutGit,
    });
    return JSON.stringify(events).includes('git.example.com');
  };
  expect([await hasLocation(false), await hasLocation(true)]).toEqual([true, false]);
});
