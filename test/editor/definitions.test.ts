import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { job } from '../support/job-builder';
import { CODE_SERVER_PREFIX, startEditor } from './support/code-server';
import { Workbench } from './support/workbench';

test.runIf(CODE_SERVER_PREFIX)('a missing definition is fetched and added from its quick fixes', async () => {
  const home = mkdtempSync(path.join(tmpdir(), 'talend-lineage-'));
  const call = job().node('tPostgresqlRow_1', { HOST: '"db"', DBNAME: '"shop"', QUERY: '"call refresh()"' });
  mkdirSync(`${home}/SHOP/process`, { recursive: true });
  writeFileSync(`${home}/SHOP/process/Load_0.1.item`, call.xml());
  writeFileSync(
    `${home}/refresh.sql`,
    "CREATE PROCEDURE refresh() LANGUAGE sql AS 'INSERT INTO b (x) SELECT y FROM a'",
  );
  const editor = await startEditor({ install: true });
  onTestFinished(async () => {
    await editor.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  const [{ page }, ui] = [editor, new Workbench(editor.page)];
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await editor.open(`${home}/SHOP`);
  await ui.waitUntilIndexed();
  await ui.run('Focus on Problems View');

  const problem = ui.find('.markers-panel .monaco-list-row', 'waits on the definition of shop.public.refresh');
  await problem.click();
  await problem.hover();
  await problem.locator('.markers-panel-action-quickfix:not(.disabled)').click();
  await page.getByRole('menuitem', { name: 'Copy the query that fetches this' }).hover();
  await page.keyboard.press('Enter');
  const notification = ui.notification('Run it on postgres://db:5432/shop');
  await notification.waitFor();
  expect(await page.evaluate('navigator.clipboard.readText()')).toContain("ARRAY['refresh']");

  await notification.getByRole('button', { name: 'Add definitions' }).click();
  await ui.find('.quick-input-list .monaco-list-row', 'process').waitFor();
  await ui.answer('SQL scripts', `${home}/refresh.sql`);
  await problem.waitFor({ state: 'detached' });
});
