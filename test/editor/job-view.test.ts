import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { copyJob, TIDY, TIDY_USER } from '../lsp/support/jobs';
import { writeZip } from '../lsp/support/zip';
import { CODE_SERVER_PREFIX, type Editor, startEditor } from './support/code-server';
import { AMOUNT_ENTRY, copyOfExamples, lineOf, LOAD_SALES } from './support/example';
import { GraphFrame } from './support/graph';
import { tidyUpAfter } from './support/hooks';
import { Workbench } from './support/workbench';

/** One user's sitting, in order, in a workspace with two roots. */
describe.runIf(CODE_SERVER_PREFIX)('the job view in the installed .vsix', () => {
  let editor: Editor;
  let ui: Workbench;
  let graph: GraphFrame;
  let folder: string;
  const beside = (name: string) => path.join(folder, '..', name);
  const configuration = () => readFileSync(`${folder}/talend-lineage.yaml`, 'utf8');
  const column = (id: string) => graph.frame.locator(`[data-column="${id}"]`);
  const choose = (card: string) => graph.card(card).locator('.tl-header').press('Space');
  const litColumns = () =>
    graph.frame.locator('.tl-column.is-lit').evaluateAll((all) => all.map((each) => each.dataset.column));

  async function openArchive(file: string): Promise<void> {
    await ui.run('Open a Talend export archive');
    await ui.typePath(file);
    await ui.find('.quick-input-list .monaco-list-row', path.basename(file)).waitFor();
    await editor.page.keyboard.press('Enter');
  }

  beforeAll(async () => {
    folder = copyOfExamples();
    for (const kind of ['process', 'joblets']) mkdirSync(beside(`CRM/${kind}`), { recursive: true });
    writeFileSync(beside('CRM/joblets/Tidy_0.1.item'), TIDY);
    writeFileSync(beside('CRM/process/People_0.1.item'), TIDY_USER);
    writeFileSync(beside('both.code-workspace'), JSON.stringify({ folders: [{ path: 'examples' }, { path: 'CRM' }] }));
    writeFileSync(`${folder}/talend-lineage.yaml`, 'rules: [');
    await writeZip(beside('data.zip'), { 'a.csv': '1' });
    const zipped = copyJob('context.dir + "/" + context.file', { dir: '', file: '' });
    await writeZip(beside('export.zip'), { 'ZIPPED/process/Unpack_0.1.item': zipped.xml() });

    editor = await startEditor({ install: true, viewport: { width: 1440, height: 900 } });
    ui = new Workbench(editor.page);
    graph = new GraphFrame(editor.page);
    await editor.open(beside('both.code-workspace'));
    await ui.waitUntilIndexed();
    await ui.openSideView();
  });

  tidyUpAfter(
    () => editor,
    () => path.dirname(folder),
  );

  test('shows a joblet of the second root', async () => {
    await ui.reveal('CRM');
    await ui.treeRow('People').click();
    await choose('Tidy_1');
    await graph.details().getByRole('button', { name: 'Tidy', exact: true }).click();
    expect(await ui.hover('raw.name.trim', 'trim')).toMatch(/job People[^]*in\.csv/);
    await ui.run('View: Close All Editors');
  });

  test('keeps in view the lineage of a column whose job was not open', async () => {
    await ui.reveal('RETAIL_DW', 'warehouse', 'LoadSales', 'fact_sales');
    await ui.treeRow('amount_eur').click();
    await expect.poll(() => graph.litRows()).toContain('tMap_1.sales.amount_eur');
    expect(await graph.frame.locator('.tl-subjob').count()).toBeGreaterThan(0);
    expect(await graph.details().innerText()).toContain('Var.amount.multiply(rate.eur_rate)');
  });

  test("lights a tMap column's sources, and shows its hover", async () => {
    await choose('tMap_1');
    await column('output sales.amount_eur').hover();
    await expect.poll(litColumns).toEqual(expect.arrayContaining(['input line.unit_price', 'variables Var.amount']));
    await graph.frame.locator('.tl-lineage', { hasText: /Ends\s*revenue_eur/ }).waitFor();
  });

  test('works by keyboard, follows an edit, and leads to the text', async () => {
    const file = `${folder}/${LOAD_SALES}`;
    await column('output sales.amount_eur').press('Space');
    await column('output sales.amount_eur').press('ArrowLeft');
    await graph.frame.locator('.tl-lineage strong', { hasText: 'Var.amount' }).waitFor();
    writeFileSync(file, readFileSync(file, 'utf8').replace('rate.eur_rate)', 'rate.eur_rate/*&lt;img src=x&gt;*/)'));
    await column('output sales.amount_eur').getByText('/*<img src=x>*/').waitFor();
    await column('output sales.amount_eur').press('Space');
    await graph.frame.locator('.tl-lineage pre', { hasText: '/*<img src=x>*/' }).waitFor();
    expect(await graph.frame.locator('img').count()).toBe(0);
    await column('output sales.amount_eur').press('Enter');
    await ui.find('.statusbar-item', `Ln ${lineOf(file, AMOUNT_ENTRY)},`).waitFor();
  });

  test('says that an open file is gone', async () => {
    await ui.goToLine(2);
    await ui.lens('Job view');
    rmSync(`${folder}/${LOAD_SALES}`);
    await ui.find('.codelens-decoration', 'Not emitted: no longer on disk').waitFor();
    await ui.run('View: Close All Editors');
  });

  test('refuses a zip without items', async () => {
    await openArchive(beside('data.zip'));
    await ui.notification('data.zip holds no Talend item').waitFor();
    await ui.run('Clear All Notifications');
  });

  test("mends an outside archive's problems in one block, once the configuration is valid", async () => {
    const fix = (name: string) => graph.details().getByRole('button', { name: `Supply context.${name} for every job` });
    await openArchive(beside('export.zip'));
    await ui.reveal('ZIPPED');
    await ui.treeRow('Unpack').click();
    await graph.frame.locator('.tl-header', { hasText: 'problem' }).first().press('Space');
    await fix('dir').click();
    await ui.notification('Mend the YAML in talend-lineage.yaml first').waitFor();
    await ui.run('Clear All Notifications');

    writeFileSync(
      `${folder}/talend-lineage.yaml`,
      'contextValues:\n  - context: Default\n    values:\n      file: a.csv\n',
    );
    await graph.details().getByRole('button', { name: 'a.csv', exact: true }).waitFor();
    await fix('dir').click();
    await ui.answer('Supply context.dir', '/landing');
    await graph.details().getByRole('button', { name: '/landing/a.csv' }).waitFor();
    await expect.poll(configuration).toMatch(/^contextValues:\n.*Default\n.*values:\n.*a\.csv\n.*dir: \/landing\n$/);
  });

  test('says in plain words that the server is down, when sending and when searching', async () => {
    const server = createServer();
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    server.on('connection', (socket) => socket.destroy());
    try {
      await ui.run('Emit lineage to Marquez');
      await ui.pick('The open job');
      await ui.answer("Marquez's API", url);
      await ui.answer('API key', '');
      await ui.notification(`Could not send the lineage of Unpack to ${url}`).waitFor();
      await ui.run('Clear All Notifications');
      await graph.button('Choose the source').click();
      await ui.pick('Marquez');
      await graph.frame.locator('.tl-notice', { hasText: new URL(url).host }).waitFor();
      await graph.frame.getByLabel('Search').fill('fact_sales');
      await graph.frame.locator('.tl-matches', { hasText: /^The search failed\..*127\.0\.0\.1/ }).waitFor();
    } finally {
      server.close();
    }
  });

  test('keeps the choice of a context to its workspace', async () => {
    await ui.run('Talend Lineage: Switch context');
    await ui.pick('Prod');
    await ui.find('.statusbar-item', 'Talend: Prod').waitFor();
    await editor.open(folder);
    await ui.find('.statusbar-item', 'Talend: default context').waitFor();
    expect(readdirSync(folder)).not.toContain('.vscode');
  });
});
