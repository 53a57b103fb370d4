import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { CODE_SERVER_PREFIX, type Editor, startEditor } from './support/code-server';
import { AMOUNT_ENTRY, copyOfExamples, lineOf, LOAD_SALES } from './support/example';
import { GraphFrame } from './support/graph';
import { tidyUpAfter } from './support/hooks';
import { Workbench } from './support/workbench';

const AMOUNT_PATH = [
  'exchange_rates.csv.eur_rate',
  'fact_sales.amount_eur',
  'monthly_revenue.revenue_eur',
  'order_lines.quantity',
  'order_lines.unit_price',
];

/** One user's sitting, in order: each test goes on from the window as the one before left it. */
describe.runIf(CODE_SERVER_PREFIX)('the graph in the installed .vsix', () => {
  let editor: Editor;
  let ui: Workbench;
  let graph: GraphFrame;
  let folder: string;
  let file: string;

  beforeAll(async () => {
    folder = copyOfExamples();
    file = `${folder}/${LOAD_SALES}`;
    editor = await startEditor({ install: true, viewport: { width: 1900, height: 1000 } });
    ui = new Workbench(editor.page);
    graph = new GraphFrame(editor.page);
  });

  tidyUpAfter(
    () => editor,
    () => path.dirname(folder),
  );

  async function save(format: string, name: string): Promise<Buffer> {
    await graph.frame.getByLabel('Save', { exact: true }).selectOption(format);
    const input = ui.find('.quick-input-box input');
    await expect.poll(() => input.inputValue()).toMatch(new RegExp(`amount_eur.*\\${path.extname(name)}$`));
    await ui.typePath(`${folder}/${name}`);
    await editor.page.keyboard.press('Enter');
    await ui.notification(`Saved ${name}`).waitFor();
    await ui.run('Clear All Notifications');
    return readFileSync(`${folder}/${name}`);
  }

  test("lights a column's path across jobs, and opens its source", async () => {
    await editor.open(folder, { openFile: file });
    await ui.waitUntilIndexed();
    await (await ui.lens('Show graph')).click();
    await graph.card('fact_sales').waitFor();
    await graph.button('Fit (0)').click();
    await graph.row('fact_sales', 'amount_eur').click();
    await expect.poll(() => graph.litRows()).toEqual(AMOUNT_PATH);
    expect(await graph.details().innerText()).toContain('Var.amount.multiply(rate.eur_rate)');
    expect(await graph.card('LoadCustomers').count()).toBe(0);
    const influences = graph.frame.locator('.tl-wire.is-lit.is-influence');
    expect(await influences.count()).toBe(0);
    await graph.button('Joins and filters').click();
    await expect.poll(() => influences.count()).toBeGreaterThan(0);
    await graph.button('Joins and filters').click();
    await expect.poll(() => influences.count()).toBe(0);

    await graph.row('fact_sales', 'amount_eur').dblclick();
    await ui.find('.statusbar-item', `Ln ${lineOf(file, AMOUNT_ENTRY)},`).waitFor();
    await expect.poll(() => graph.litRows()).toEqual(AMOUNT_PATH);
  });

  test("shows an edge's expression by keyboard, and redraws it when the file changes", async () => {
    await graph.frame
      .locator('.tl-wire.is-lit[role=button]', { hasText: 'monthly_revenue.revenue_eur' })
      .last()
      .press('Space');
    await expect.poll(() => graph.details().locator('pre').allInnerTexts()).toEqual(['sum(amount_eur)']);
    await graph.frame.locator('.tl-canvas').press('Escape');

    const markup = 'rate.eur_rate/*&lt;img src=x&gt;*/)';
    writeFileSync(file, readFileSync(file, 'utf8').replace('rate.eur_rate)', markup));
    await graph.details().getByText('/*<img src=x>*/').first().waitFor();
    expect(await graph.frame.locator('img').count()).toBe(0);
  });

  test('carries the column into its job, where its path stands alone', async () => {
    await graph.button('Inside job').click();
    await expect.poll(() => graph.litRows()).toContain('tMap_1.sales.amount_eur');
    expect(await graph.frame.locator('.tl-card:not(.is-lit), .tl-subjob').count()).toBe(0);
    await graph.button('Back').click();
    await expect.poll(() => graph.litRows()).toEqual(AMOUNT_PATH);
  });

  test('comes back with its lit path after a reload of the window', async () => {
    // A window whose address names a file to open restores no editors.
    await editor.page.evaluate(`history.replaceState(null, '', '?${new URLSearchParams({ folder })}')`);
    await Promise.all([editor.page.waitForEvent('load'), ui.run('Developer: Reload Window')]);
    await graph.card('fact_sales').waitFor();
    await expect.poll(() => graph.litRows()).toEqual(AMOUNT_PATH);
  });

  test('saves images, and a view file that opens again', async () => {
    expect(String(await save('svg', 'sales.svg'))).toMatch(/^<svg[^]*>amount_eur</);
    expect(String(await save('png', 'sales.png')).slice(1, 4)).toBe('PNG');
    expect(String(await save('view', 'sales.talend-view.json'))).not.toContain(folder);

    await ui.run('View: Close All Editors');
    await ui.find('.explorer-folders-view .monaco-list-row', 'sales.talend-view.json').click();
    await expect.poll(() => graph.litRows()).toEqual(AMOUNT_PATH);
  });

  test('shows an export folder, whose columns lead back to the jobs', async () => {
    execFileSync(process.execPath, ['dist/cli.js', 'export', folder, '--out', `${folder}/events`], { stdio: 'ignore' });
    expect(existsSync(`${folder}/events/export-summary.json`)).toBe(true);
    const view = `${folder}/sales.talend-view.json`;
    writeFileSync(view, readFileSync(view, 'utf8').replace('"workspace"', '"export", "folder": "events"'));
    await graph.frame.getByText('Export: events').waitFor();
    await graph.settled();
    await expect.poll(() => graph.litRows()).toEqual(AMOUNT_PATH);
    await graph.button('Inside job').click();
    await expect.poll(() => graph.litRows()).toContain('tMap_1.sales.amount_eur');
    await graph.button('Across jobs').click();
    await expect.poll(() => graph.litRows()).toEqual(AMOUNT_PATH);
    await graph.button('Open source').click();
    await ui.find('.statusbar-item', `Ln ${lineOf(file, AMOUNT_ENTRY)},`).waitFor();
  });

  test('says why a search fails when its source cannot be read', async () => {
    const view = `${folder}/sales.talend-view.json`;
    mkdirSync(`${folder}/empty`);
    writeFileSync(view, readFileSync(view, 'utf8').replace('"events"', '"empty"'));
    await graph.frame.getByText('Export: empty').waitFor();
    await graph.frame.getByLabel('Search').fill('fact_sales');
    await graph.frame.getByText('The search failed.').waitFor();
    await ui.find('.tab', 'LoadSales_0.1.item').click();
  });

  test('says what is wrong with a view file', async () => {
    const view = `${folder}/sales.talend-view.json`;
    writeFileSync(view, readFileSync(view, 'utf8').replace('"both"', '"Both"'));
    await graph.frame.getByText('its direction is "Both" (expected one of').waitFor();
  });

  test('opens from a hover, follows the open file, and is an editor for a job', async () => {
    await ui.run('View: Close Editors in Other Groups');
    await ui.hover(AMOUNT_ENTRY, 'amount_eur', { link: 'Show in graph' });
    await expect.poll(() => graph.litRows()).toContain('tMap_1.sales.amount_eur');

    await ui.run('View: Focus First Editor Group');
    await ui.openSideView();
    await ui.reveal('warehouse');
    await ui.treeRow('LoadCustomers').click();
    await ui.find('.tab', 'Lineage: LoadCustomers').waitFor();

    await ui.run('View: Close Editors in Other Groups');
    await ui.find('.tab', 'Lineage: LoadCustomers').waitFor({ state: 'detached' });
    await ui.run('Show the inside of this job');
    await graph.card('tMap_1').waitFor();
  });

  test('says so when the open file is no job', async () => {
    const broken = `${folder}/RETAIL_DW/process/Broken_0.1.item`;
    writeFileSync(broken, '<talendfile:ProcessType');
    await editor.open(folder, { openFile: broken });
    await ui.waitUntilIndexed();
    await ui.run('Talend Lineage: Show graph');
    await ui.notification('Broken_0.1.item is no job or joblet that can be read').waitFor();
  });
});
