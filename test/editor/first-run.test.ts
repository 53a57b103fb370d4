import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { CODE_SERVER_PREFIX, type Editor, startEditor } from './support/code-server';
import { tidyUpAfter } from './support/hooks';
import { Workbench } from './support/workbench';

describe.runIf(CODE_SERVER_PREFIX)('the .vsix, just installed, in a folder with no Talend project', () => {
  let editor: Editor;
  let ui: Workbench;
  let folder: string;

  beforeAll(async () => {
    folder = mkdtempSync(path.join(tmpdir(), 'talend-lineage-other-'));
    for (const name of ['menu.item', 'app_1.0.properties', 'data.zip']) writeFileSync(path.join(folder, name), '');
    editor = await startEditor({ install: true });
    ui = new Workbench(editor.page);
    await editor.open(folder);
  });

  tidyUpAfter(
    () => editor,
    () => folder,
  );

  test('stays inactive', async () => {
    await ui.run('Show Running Extensions');
    // This one starts last, once the search for the files that start the others has ended.
    await ui.find('.runtime-extensions-editor .name', 'Merge Conflict').waitFor();
    expect(await editor.page.locator('.runtime-extensions-editor .name').allInnerTexts()).not.toContain(
      'Talend Lineage',
    );
  });

  test('has a walkthrough', async () => {
    await ui.run('Open Walkthrough');
    await ui.pick('Get started with Talend Lineage');
    await ui.find('.getting-started-step', 'Trace a column').click();
    const image = ui.find('.getting-started-media img');
    await expect.poll(() => image.evaluate((element) => element.naturalWidth)).toBeGreaterThan(0);
  });
});
