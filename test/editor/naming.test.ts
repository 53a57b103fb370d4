import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { job } from '../support/job-builder';
import { CODE_SERVER_PREFIX, type Editor, startEditor } from './support/code-server';
import { copyOfExamples } from './support/example';
import { tidyUpAfter } from './support/hooks';
import { retry } from './support/retry';
import { BRIEFLY, Workbench } from './support/workbench';

/** One user's sitting, in order, with no YAML extension installed. */
describe.runIf(CODE_SERVER_PREFIX)('quick fixes in the installed .vsix', () => {
  let editor: Editor;
  let ui: Workbench;
  let folder: string;
  const configuration = () => readFileSync(`${folder}/talend-lineage.yaml`, 'utf8');
  const problem = (text: string) => ui.find('.markers-panel .monaco-list-row', text);

  async function quickFix(message: string, title: string): Promise<void> {
    // The list is drawn again whenever problems arrive, which closes the menu.
    await retry(async () => {
      await editor.page.keyboard.press('Escape');
      await problem(message).click(BRIEFLY);
      await problem(message).locator('.markers-panel-action-quickfix:not(.disabled)').click(BRIEFLY);
      await editor.page.getByRole('menuitem', { name: title }).hover(BRIEFLY);
      await ui.find('.monaco-menu .action-item.focused', title).waitFor(BRIEFLY);
    });
    await editor.page.keyboard.press('Enter');
  }

  beforeAll(async () => {
    folder = copyOfExamples();
    cpSync('test/catalog/manifest.json', `${folder}/dbt/target/manifest.json`);
    editor = await startEditor({ install: true });
    ui = new Workbench(editor.page);
    await editor.open(folder);
    await ui.waitUntilIndexed();
    await ui.run('Focus on Problems View');
  });

  tidyUpAfter(
    () => editor,
    () => path.dirname(folder),
  );

  test('a code opens its explanation', async () => {
    await problem('mailing_host is empty').locator('a', { hasText: 'empty-context-variable' }).click();
    await ui.find('.view-line', /###\sempty-context-variable/).waitFor();
  });

  test('a fix asks for the value, and creates the configuration', async () => {
    await quickFix('mailing_host is empty', 'Supply context.mailing_host for ExportSubscribers');
    await ui.answer('Supply context.mailing_host', 'mailing-dev.example.com');
    await problem('mailing_host is empty').waitFor({ state: 'detached' });
    await expect.poll(configuration).toContain('mailing_host: mailing-dev.example.com');
  });

  test("a near miss in dbt's manifest is mended in one click", async () => {
    await ui.run('Does it join?');
    await ui.pick('A dbt manifest');
    await ui.pick('dbt/target/manifest.json');
    await ui.answer('The server in your dbt profile', 'postgres://warehouse-dev:5432');
    await ui.notification('0 matched, 2 near misses').waitFor();
    await ui.run('Clear All Notifications');
    await quickFix('fact_sales is not in manifest.json', 'Use postgres://warehouse-dev:5432 in place of');
    await problem('fact_sales is not in manifest.json').waitFor({ state: 'detached' });
    await expect.poll(configuration).toMatch(/mailing_host[^]*namespaceAliases/);
  });

  test('the configuration has completion', async () => {
    await ui.find('.view-line', 'namespaceAliases').click();
    // The last fix may select its lines only now, which moves the cursor.
    await retry(async () => {
      for (const key of ['Escape', 'Control+End', 'Shift+Home']) await editor.page.keyboard.press(key);
      await editor.page.keyboard.type('pathM');
      await editor.page.keyboard.press('Control+Space');
      await ui.find('.suggest-widget .monaco-list-row', 'pathMappings').waitFor(BRIEFLY);
    });
  });

  test('a missing definition is fetched, and added from outside the workspace', async () => {
    const call = job().node('tPostgresqlRow_1', { HOST: '"db"', DBNAME: '"shop"', QUERY: '"call refresh()"' });
    const script = path.join(path.dirname(folder), 'refresh.sql');
    writeFileSync(`${folder}/RETAIL_DW/process/Refresh_0.1.item`, call.xml());
    writeFileSync(script, "CREATE PROCEDURE refresh() LANGUAGE sql AS 'INSERT INTO b (x) SELECT y FROM a'");
    await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await ui.run('Focus on Problems View');
    await quickFix('definition of shop.public.refresh', 'Copy the query that fetches this');
    const notification = ui.notification('Run it on postgres://db:5432/shop');
    await notification.waitFor();
    expect(await editor.page.evaluate('navigator.clipboard.readText()')).toContain("ARRAY['refresh']");

    await notification.getByRole('button', { name: 'Add definitions' }).click();
    await ui.typePath(script);
    await ui.find('.quick-input-list .monaco-list-row', 'refresh.sql').waitFor();
    await editor.page.keyboard.press('Enter');
    await problem('definition of shop.public.refresh').waitFor({ state: 'detached' });
  });
});
