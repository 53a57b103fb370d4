import { rmSync } from 'node:fs';
import { afterAll, afterEach } from 'vitest';
import type { Editor } from './code-server';

/** Keeps a picture of each failed test in `out/`. After the last test, it closes the editor and removes the folder. */
export function tidyUpAfter(editor: () => Editor | undefined, folder: () => string): void {
  afterEach(async ({ task }) => {
    if (task.result?.state === 'fail') await editor()?.page.screenshot({ path: `out/${task.name}.png` });
  });

  afterAll(async () => {
    await editor()?.close();
    rmSync(folder(), { recursive: true, force: true, maxRetries: 5 });
  });
}
