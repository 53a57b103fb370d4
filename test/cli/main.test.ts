import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { createMessageConnection } from 'vscode-languageserver/node';
import { version } from '../../package.json';
import { CLI, EXAMPLE, ROOT, run } from './run';

test('answers --help and --version on standard output', async () => {
  expect(await run(ROOT, ['--help'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/export.*emit.*check.*lsp/s),
  });
  expect(await run(ROOT, ['--version'])).toEqual({ status: 0, stdout: `${version}\n`, stderr: '' });
});

test.each([[[]], [['exprot']], [['emit', '.']], [['check', '.', '--format', 'xml']]])('exits 2 on %j', async (args) => {
  expect(await run(EXAMPLE, args)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining('--help') });
});

test('finishes quietly when its reader goes away', async () => {
  const child = spawn(process.execPath, [CLI, 'export', EXAMPLE, '--print']);
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  expect(status).toBe(0);
  expect(stderr).not.toContain('EPIPE');
});

test('lsp --stdio speaks the protocol', async () => {
  const child = spawn(process.execPath, [CLI, 'lsp', '--stdio', `--clientProcessId=${process.pid}`]);
  const connection = createMessageConnection(child.stdout, child.stdin);
  onTestFinished(() => {
    connection.dispose();
    child.kill();
  });
  connection.listen();
  const answer = await connection.sendRequest('initialize', { processId: null, rootUri: null, capabilities: {} });
  expect(answer).toMatchObject({ capabilities: { hoverProvider: true } });
});
