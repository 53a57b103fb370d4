import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import type { RegistrationParams } from 'vscode-languageserver';
import { IndexedWorkspace } from '../../server/src/workspace/indexed-workspace';
import { temporaryFolder } from '../support/temporary-folder';
import { TestClient } from './support/client';
import { FAMILY } from './support/jobs';

// A test cannot use up the system's watch handles without harming other programs.
beforeEach(() => {
  const watch = vi.spyOn(IndexedWorkspace.prototype, 'watch');
  watch.mockImplementation(async (_, onFailure) => onFailure?.(new Error('no handles left')));
  return () => watch.mockRestore();
});

test("when the server cannot watch, the editor's reports keep the index current", async () => {
  const client = new TestClient(temporaryFolder(FAMILY));
  const didChangeWatchedFiles = { dynamicRegistration: true, relativePatternSupport: true };
  await client.connect({ capabilities: { workspace: { didChangeWatchedFiles } } });
  const registered: RegistrationParams[] = [];
  client.connection.onRequest(
    'client/registerCapability',
    (params: RegistrationParams) => void registered.push(params),
  );
  await client.afterIndexing(() => client.connection.sendNotification('initialized', {}));
  await client.until(() => client.log.some((line) => line.includes('The editor now watches')));
  expect(registered.flatMap(({ registrations }) => registrations)).toMatchObject([
    { method: 'workspace/didChangeWatchedFiles', registerOptions: { watchers: [{ globPattern: { pattern: '**' } }] } },
  ]);

  const report = (file: string, type: number) =>
    client.connection.sendNotification('workspace/didChangeWatchedFiles', {
      changes: [{ uri: client.uri(file), type }],
    });
  writeFileSync(path.join(client.root, 'SHOP/process/New_0.1.item'), FAMILY['SHOP/process/Parent_0.1.item']);
  await report('SHOP/process/New_0.1.item', 1);
  await client.until(() => client.statuses.at(-1)?.jobCount === 3);
  rmSync(path.join(client.root, 'SHOP/process/sub'), { recursive: true });
  await report('SHOP/process/sub', 3);
  await client.until(() => client.statuses.at(-1)?.jobCount === 2);
});

test('when the editor cannot watch either, the user is told', async () => {
  const client = new TestClient(temporaryFolder(FAMILY));
  await client.connect();
  const warning = new Promise((resolve) => {
    client.connection.onRequest('window/showMessageRequest', ({ message }: { message: string }) => resolve(message));
  });
  await client.connection.sendNotification('initialized', {});
  expect(await warning).toMatch(/cannot watch for changes on disk.*no handles left/);
});
