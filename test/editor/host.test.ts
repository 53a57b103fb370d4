import { rmSync } from 'node:fs';
import path from 'node:path';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { CODE_SERVER_PREFIX, startEditor } from './support/code-server';
import { copyOfExamples } from './support/example';

const extensionDevelopmentPath = path.resolve('.');
const extensionTestsPath = path.resolve('out/host-suite.js');

test('the extension-host suite passes', async () => {
  await build({
    entryPoints: ['test/editor/host/index.ts'],
    outfile: extensionTestsPath,
    bundle: true,
    platform: 'node',
    external: ['vscode', 'mocha'],
  });
  const folder = copyOfExamples();
  onTestFinished(() => rmSync(path.dirname(folder), { recursive: true, force: true, maxRetries: 5 }));
  expect(await (CODE_SERVER_PREFIX ? runInCodeServer(folder) : runOnDesktop(folder))).toBe(0);
});

function runOnDesktop(folder: string): Promise<number> {
  const profile = path.join(path.dirname(folder), 'profile');
  return runTests({
    // The oldest that the manifest allows. On macOS this runner cannot find the binary of 1.110 and later.
    version: process.env.VSCODE_VERSION ?? '1.91.1',
    extensionDevelopmentPath,
    extensionTestsPath,
    launchArgs: [folder, '--disable-extensions', '--user-data-dir', profile],
  });
}

async function runInCodeServer(folder: string): Promise<number> {
  const editor = await startEditor();
  onTestFinished(() => editor.close());
  editor.page.on('console', (message) => {
    const line = /\[suite\] ([^]*)/.exec(message.text())?.[1];
    if (line?.trim()) process.stdout.write(`${line}\n`);
  });
  let finish!: (code: number) => void;
  const exitCode = new Promise<number>((resolve) => (finish = resolve));
  await editor.page.exposeFunction('codeAutomationExit', (code: number) => finish(code));
  await editor.open(folder, { extensionDevelopmentPath, extensionTestsPath });
  return exitCode;
}
