import type { FrameLocator, Locator, Page } from 'playwright-core';

/** What a user does in the graph's webview. */
export class GraphFrame {
  readonly frame: FrameLocator;

  constructor(page: Page) {
    // One that is closing may still be visible.
    this.frame = page.locator('iframe.webview.ready:visible').last().contentFrame().frameLocator('#active-frame');
  }

  card(title: string): Locator {
    return this.frame.locator(`.tl-card[data-card=${JSON.stringify(title)}]`);
  }

  row(card: string, label: string): Locator {
    return this.card(card).locator(`[data-row=${JSON.stringify(label)}]`);
  }

  button(name: string): Locator {
    return this.frame.getByRole('button', { name, exact: true });
  }

  details(): Locator {
    return this.frame.locator('.tl-details');
  }

  /** As `card.row`, sorted. Rows that only decide which records arrive are left out. */
  async litRows(): Promise<string[]> {
    const rows = this.frame.locator('.tl-card:not(.is-job) .tl-row.is-lit:not(.is-deciding)');
    const names = await rows.evaluateAll((all) =>
      all.map((row) => `${row.parentElement?.dataset.card}.${row.dataset.row}`),
    );
    return names.sort();
  }

  async settled(): Promise<void> {
    await this.frame.locator('.tl-graph[aria-busy="false"]').waitFor();
  }
}
