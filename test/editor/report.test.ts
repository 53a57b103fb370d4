import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Browser, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { exampleWith, run } from '../cli/run';
import { mapping, passing, projectOf } from '../graph/support';
import { folderOf } from '../workspace/support';
import { findChromium } from './support/code-server';

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: findChromium() });
});
afterAll(() => browser.close());

/** The test also fails if the page loads anything, breaks its own policy or throws. */
async function openReport(folder: string, ...flags: string[]): Promise<Page> {
  expect((await run(folder, ['report', '.', '--out', 'report.html', ...flags])).status).toBe(0);
  const file = path.join(folder, 'report.html');
  expect(readFileSync(file, 'utf8')).not.toContain(path.basename(folder));

  const page = await browser.newPage({ viewport: { width: 1600, height: 900 }, offline: true });
  const faults: string[] = [];
  page.on('request', (request) => request.isNavigationRequest() || faults.push(request.url()));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(pathToFileURL(file).href);
  return page;
}

const rows = (page: Page) => page.locator('.report-table:visible tbody tr');
const openTab = (page: Page) => page.getByRole('tab', { selected: true });
const graphRow = (page: Page, card: string, row: string) => page.locator(`[data-card="${card}"] [data-row="${row}"]`);

function litPath(page: Page): Promise<string[]> {
  return page
    .locator('.tl-row.is-lit')
    .evaluateAll((lit) =>
      lit
        .map((row) => `${row.closest('[data-card]')!.getAttribute('data-card')}:${row.getAttribute('data-row')}`)
        .sort(),
    );
}

test('a search finds a column in the mapping, which leads to its lit path', async () => {
  const page = await openReport(exampleWith());
  await page.getByRole('searchbox', { name: 'Search the tables' }).fill('EMAIL sha2');
  await expect.poll(() => openTab(page).textContent()).toBe('Mapping1');
  await expect.poll(() => rows(page).allInnerTexts()).toEqual([expect.stringContaining('transformation, masked')]);

  await rows(page).getByRole('button', { name: 'email', exact: true }).click();
  await expect
    .poll(() => litPath(page))
    .toEqual(expect.arrayContaining(['customers:email', 'dim_customer:email_hash']));
  expect(await litPath(page)).not.toContain('dim_customer:full_name');
});

test('a column that is selected in the graph lights its path both ways, and opens at its source', async () => {
  const page = await openReport(exampleWith());
  await page.getByRole('combobox', { name: 'Search' }).fill('fact_sales');
  await page.keyboard.press('Enter');
  await graphRow(page, 'fact_sales', 'amount_eur').click();
  const path = [
    'exchange_rates.csv:eur_rate',
    'order_lines:unit_price',
    'fact_sales:amount_eur',
    'monthly_revenue:revenue_eur',
  ];
  await expect.poll(() => litPath(page)).toEqual(expect.arrayContaining(path));
  expect(await litPath(page)).not.toContain('fact_sales:sku');

  await graphRow(page, 'fact_sales', 'amount_eur').dblclick();
  await expect.poll(() => openTab(page).textContent()).toBe('Mapping3');
  for (const row of await rows(page).allInnerTexts()) expect(row).toMatch(/amount_eur[^]*LoadSales_0\.1\.item:\d+$/);
});

test('the tables take the names that the graph does, and the mapping fits the window', async () => {
  const page = await openReport(exampleWith());
  await page.setViewportSize({ width: 1440, height: 900 });
  await page.getByRole('tab', { name: /^Mapping/ }).click();
  expect(await page.locator('.report-scroller:visible').evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  for (const text of ['dim_customer.email_hash', 'analytics.dw.dim_customer:email_hash']) {
    await page.getByRole('searchbox').fill(text);
    await expect.poll(() => rows(page).first().innerText()).toContain('email_hash');
  }
});

test("a large project's overview lists a group at a click, and leads to its members", async () => {
  const loads = Array.from({ length: 30 }, (_, at) => [`Load${at}`, passing(`in/a${at}`, `out/b${at}`, 'x')]);
  const page = await openReport(folderOf(projectOf(Object.fromEntries(loads))));
  await page.locator('[data-card="in/"] .tl-header').click();
  await expect.poll(() => page.locator('[data-card="in/"] .tl-row').count()).toBe(30);
  await graphRow(page, 'in/', 'a1.csv').click();
  await page.locator('[data-card="Load1"]').waitFor();
  await page.getByRole('button', { name: 'Overview' }).click();
  await page.locator('[data-card="out/"]').waitFor();
});

test('a search goes to the table that has matches, and a long table comes in parts', async () => {
  const entries = Object.fromEntries(Array.from({ length: 250 }, (_, at) => [`c${at}`, 'in.x']));
  const page = await openReport(folderOf(projectOf({ Load: mapping('a', 'b', { reads: 'x', entries }) })));
  await page.getByRole('tab', { name: /^Mapping/ }).click();
  await expect.poll(() => rows(page).count()).toBe(200);
  await page.getByRole('button', { name: 'Show more' }).click();
  await expect.poll(() => rows(page).count()).toBe(250);

  await page.getByRole('searchbox').fill('manual overrides');
  await expect.poll(() => openTab(page).textContent()).toBe('About1');
});

test('the graph of some jobs does without the jobs that they call', async () => {
  const page = await openReport(exampleWith(), '--job', 'NightlyLoad', '--job', 'LoadSales');
  await expect.poll(() => page.locator('[data-card="fact_sales"]').count()).toBe(1);
  expect(await page.locator('[data-card="customers"]').count()).toBe(0);
});

test('markup in names and expressions stays text', async () => {
  const markup = '</script><img src=x onerror=alert(1)><!--"&amp;';
  const entries = { [`<i>y</i>`]: `in.x + ${JSON.stringify(markup)}` };
  const files = projectOf({ Load: mapping('a', markup, { reads: 'x', entries }) });
  const project = String(files['P/talend.project']).replace(
    'technicalLabel="P"',
    'technicalLabel="&lt;/title>&lt;i>P"',
  );
  const page = await openReport(folderOf({ ...files, 'P/talend.project': project }));
  expect(await page.title()).toBe('Lineage of </title><i>P');

  await page.getByRole('tab', { name: /^Mapping/ }).click();
  const [row] = await rows(page).allInnerTexts();
  expect(row).toContain(`/${markup}.csv`);
  expect(row).toContain(entries['<i>y</i>']);
  await rows(page).getByRole('button', { name: '<i>y</i>' }).click();
  await expect.poll(() => litPath(page)).toContainEqual(expect.stringContaining(':<i>y</i>'));
  expect(await page.locator('img, i').count()).toBe(0);
});
