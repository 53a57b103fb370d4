/** Redoes the pictures in docs/images from the example project. Needs CODE_SERVER_PREFIX and Chromium. */
import { rmSync } from 'node:fs';
import path from 'node:path';
import { startEditor } from '../test/editor/support/code-server';
import { AMOUNT_ENTRY, copyOfExamples, lineOf, LOAD_SALES } from '../test/editor/support/example';
import { GraphFrame } from '../test/editor/support/graph';
import { Workbench } from '../test/editor/support/workbench';

async function main(): Promise<void> {
  const folder = copyOfExamples();
  const editor = await startEditor({
    install: true,
    viewport: { width: 1400, height: 760 },
    // At a fractional scale, a webview's edge is a row of stray pixels.
    scale: 2,
    settings: {
      'workbench.colorTheme': 'Dark Modern',
      'window.commandCenter': false,
      'editor.hover.above': false,
      'editor.stickyScroll.enabled': false,
      'breadcrumbs.enabled': false,
    },
  });
  try {
    const ui = new Workbench(editor.page);
    const file = `${folder}/${LOAD_SALES}`;
    await editor.open(folder, { openFile: file });
    await ui.waitUntilIndexed();
    await ui.openSideView();
    await ui.reveal('warehouse', 'LoadSales', 'fact_sales', 'amount_eur');
    await ui.goToLine(lineOf(file, AMOUNT_ENTRY) + 5);
    await ui.lens('sales: ');
    await ui.hover(AMOUNT_ENTRY, 'amount_eur');
    await editor.page.screenshot({ path: 'docs/images/hover.png', animations: 'disabled' });

    const graph = new GraphFrame(editor.page);
    await editor.page.setViewportSize({ width: 1400, height: 620 });
    await ui.run('Talend Lineage: Show graph');
    await graph.card('fact_sales').waitFor();
    await ui.run('View: Close Editors in Other Groups');
    await ui.run('View: Close Primary Side Bar');
    await graph.frame.getByLabel('Search').fill('fact_sales.amount_eur');
    await graph.frame.getByRole('option', { name: 'amount_eur' }).click();
    await graph.card('LoadCustomers').waitFor({ state: 'detached' });
    await editor.page.mouse.move(0, 0);
    await editor.page.screenshot({ path: 'docs/images/graph.png', animations: 'disabled' });

    await editor.page.setViewportSize({ width: 1600, height: 1150 });
    await ui.run('View: Close All Editors');
    await ui.openSideView();
    await ui.treeRow('LoadSales').click();
    await graph.card('tMap_1').waitFor();
    await ui.run('View: Close Primary Side Bar');
    await graph.card('tMap_1').locator('.tl-header').press('Space');
    await graph.frame.locator('[data-column="output sales.amount_eur"]').click();
    await graph.frame.locator('.tl-lineage table').waitFor();
    await editor.page.screenshot({ path: 'docs/images/job-view.png', animations: 'disabled' });
  } finally {
    await editor.close();
    rmSync(path.dirname(folder), { recursive: true, force: true });
  }
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
