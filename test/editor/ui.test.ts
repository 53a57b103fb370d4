import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { CODE_SERVER_PREFIX, type Editor, startEditor } from './support/code-server';
import { AMOUNT_ENTRY, copyOfExamples, lineOf, LOAD_SALES } from './support/example';
import { tidyUpAfter } from './support/hooks';
import { Workbench } from './support/workbench';

const { MARQUEZ_URL } = process.env;

/** One user's sitting, in order: each test goes on from the window as the one before left it. */
describe.runIf(CODE_SERVER_PREFIX)('the installed .vsix', () => {
  let editor: Editor;
  let ui: Workbench;
  let folder: string;

  beforeAll(async () => {
    folder = copyOfExamples();
    // A repository must not be able to say where its lineage is sent.
    mkdirSync(`${folder}/.vscode`);
    writeFileSync(`${folder}/.vscode/settings.json`, '{ "talendLineage.marquez.url": "not an address://" }');
    editor = await startEditor({ install: true, asksForTrust: true });
    ui = new Workbench(editor.page);
  });

  tidyUpAfter(
    () => editor,
    () => path.dirname(folder),
  );

  async function emitOpenJob(): Promise<void> {
    await ui.run('Clear All Notifications');
    await ui.find('.tab', 'LoadSales_0.1.item').click();
    await ui.run('Emit lineage to Marquez');
    await ui.pick('The open job');
  }

  test('explains itself in a folder with no Talend project', async () => {
    const empty = path.join(folder, '../empty');
    mkdirSync(empty);
    await editor.open(empty);
    await ui.openSideView();
    await ui.find('.welcome-view-content', 'No Talend job was found').waitFor();
    await ui.run('Preview events');
    await ui.notification('No Talend job was found').waitFor();
  });

  test('leads from the side view to a column and its sources', async () => {
    await editor.open(folder, { openFile: `${folder}/${LOAD_SALES}` });
    await ui.waitUntilIndexed();
    await ui.lens('12 of 12 columns traced');
    await ui.openSideView();
    await ui.reveal('warehouse', 'LoadSales', 'fact_sales', 'amount_eur');
    await expect.poll(() => ui.treeRow('order_lines.unit_price').innerText()).toContain('transformation');
  });

  test('shows the hover, and follows a link in it', async () => {
    const file = `${folder}/${LOAD_SALES}`;
    await ui.goToLine(lineOf(file, AMOUNT_ENTRY));
    const text = await ui.hover(AMOUNT_ENTRY, 'amount_eur', { link: 'Var.amount' });
    expect(text).toMatch(/unit_price in shop\.sales\.order_lines[^]*analytics\.dw\.fact_sales/);
    await ui.find('.statusbar-item', `Ln ${lineOf(file, 'name="amount" expression')},`).waitFor();
  });

  test("lists a table's columns from its lens", async () => {
    await (await ui.lens('sales: 8 of 8')).click();
    await ui.pick('country');
    await ui.find('.monaco-hover:not(.hidden)', 'sales.country').waitFor();
  });

  test('shows the problem, which goes in another context', async () => {
    await ui.run('Focus on Problems View');
    await ui.find('.markers-panel .marker-message-line', 'mailing_host').waitFor();
    await ui.find('.statusbar-item', 'Talend: default context').click();
    await ui.pick('Prod');
    await ui.find('.markers-panel', 'No problems have been detected').waitFor();
    await ui.find('.statusbar-item', 'Talend: Prod').click();
    await ui.pick("Each job's default");
    await ui.find('.markers-panel .marker-message-line', 'mailing_host').waitFor();
  });

  test('exports events', async () => {
    const out = path.join(folder, '../events');
    mkdirSync(out);
    await ui.run('Export events to a folder');
    await ui.pick('The whole workspace');
    await ui.typePath(`${out}/`);
    await ui.find('.quick-input-list .monaco-list-row', 'RETAIL_DW').waitFor({ state: 'hidden' });
    await ui.find('.quick-input-widget .monaco-button', 'Export').click();
    await ui.notification('Wrote 10 events to').waitFor();
    expect(readdirSync(out)).toHaveLength(11);
    expect(JSON.parse(readFileSync(`${out}/export-summary.json`, 'utf8')).counts).toMatchObject({
      jobs: 5,
      events: 10,
    });
  });

  test('sends nothing until the workspace is trusted', async () => {
    await ui.run('Emit lineage to Marquez');
    await ui.notification('untrusted workspace').getByRole('button', { name: 'Manage trust' }).click();
    await editor.page
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await ui.find('.workspace-trust-editor', 'You trust this folder').waitFor();
    await ui.find('.monaco-modal-editor-block .modal-editor-header .codicon-close').click();
    await ui.waitUntilIndexed();
  });

  test('writes a report of the kind and format that the user picks', async () => {
    await ui.run('Write a report');
    await ui.pick('Migration plan');
    await ui.pick('Markdown');
    await ui.typePath(`${folder}/plan.md`);
    await editor.page.keyboard.press('Enter');
    await ui.notification('Wrote the migration plan').waitFor();
    expect(readFileSync(`${folder}/plan.md`, 'utf8')).toContain('## Waves');
  });

  test('asks for the address once, and gives a key to its own server only', async () => {
    const [first, second] = [await recordingServer(), await recordingServer()];
    await emitOpenJob();
    await ui.answer("Marquez's API", first.url);
    await ui.answer('API key', 'key-of-the-first');
    await ui.notification('Sent the lineage of LoadSales').waitFor();
    expect(first.keys).toEqual(['Bearer key-of-the-first', 'Bearer key-of-the-first']);

    await setAddress(second.url);
    await emitOpenJob();
    await ui.notification(`Sent the lineage of LoadSales to ${second.url}`).waitFor();
    expect(second.keys).toEqual([undefined, undefined]);
  });

  test.runIf(MARQUEZ_URL)('emits to Marquez, and links to the job', async () => {
    const started = Date.now();
    await setAddress(`${MARQUEZ_URL}/api/v1/lineage`);
    await emitOpenJob();
    const result = ui.notification(`Sent the lineage of LoadSales to ${MARQUEZ_URL}`);
    await result.waitFor();
    const job = 'talend%3A%2F%2Fretail_dw';
    const stored = await (await fetch(`${MARQUEZ_URL}/api/v1/namespaces/${job}/jobs/LoadSales`)).json();
    expect(Date.parse(stored.latestRun.endedAt)).toBeGreaterThan(started);
    expect(stored.outputs.map(({ name }: { name: string }) => name)).toContain('analytics.dw.fact_sales');

    // No web UI is running, so the address is only recorded. code-server would turn a local one into its proxy's.
    await editor.page.evaluate('window.open = (url) => { window.opened = url; }');
    await result.getByRole('button', { name: 'Open in Marquez' }).click();
    await ui.answer("Marquez's web UI", 'https://marquez.example.com');
    const question = ui.find('.monaco-dialog-box', 'open the external website');
    await question.getByRole('button', { name: 'Open', exact: true }).click();
    await expect
      .poll(() => editor.page.evaluate('window.opened'))
      .toBe(`https://marquez.example.com/lineage/job/${job}/LoadSales`);
  });

  test('asks before it sends a broken name, and before it redirects kept events', async () => {
    const [wrong, server] = [await recordingServer(404), await recordingServer()];
    await setAddress(wrong.url);
    await ui.run('Clear All Notifications');
    await ui.run('Emit lineage to Marquez');
    await ui.pick('The whole workspace');
    const question = ui.find('.monaco-dialog-box', 'Send the lineage of the context');
    await question.getByText('mysql://unresolved.retail_dw').waitFor();
    await question.getByRole('button', { name: 'Send', exact: true }).click();
    await ui.notification('Kept 10 events').waitFor();

    await setAddress(server.url);
    await ui.run('Send kept events');
    const redirect = ui.find('.monaco-dialog-box', `Send the 10 events kept for ${new URL(wrong.url).host}`);
    await redirect.waitFor();
    expect(server.keys).toEqual([]);
    await redirect.getByRole('button', { name: 'Send', exact: true }).click();
    await ui.notification(`Sent the lineage of 5 jobs to ${server.url}`).waitFor();
  });

  async function setAddress(url: string): Promise<void> {
    await ui.run("Set Marquez's address");
    await ui.answer("Marquez's API", url);
    await ui.answer('API key', '');
    await ui.notification(`Lineage will be sent to ${new URL(url).origin}`).waitFor();
  }
});

/** Marquez ignores keys, so it cannot show which one arrived. */
async function recordingServer(status = 201): Promise<{ url: string; keys: (string | undefined)[] }> {
  const keys: (string | undefined)[] = [];
  const server = createServer((request, response) => {
    if (request.method === 'POST') keys.push(request.headers.authorization);
    request.resume().on('end', () => response.writeHead(status).end());
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, keys };
}
