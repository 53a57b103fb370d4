import type { Locator, Page } from 'playwright-core';

/** What a user does in the editor's window. */
export class Workbench {
  constructor(private readonly page: Page) {}

  find(selector: string, hasText?: string | RegExp): Locator {
    return this.page.locator(selector, { hasText }).first();
  }

  async waitUntilIndexed(): Promise<void> {
    await this.find('.statusbar-item', /Talend: (?!indexing)/).waitFor();
  }

  async run(command: string): Promise<void> {
    await this.quickOpen(`>${command}`);
    await this.pick(command);
  }

  async goToLine(line: number): Promise<void> {
    await this.quickOpen(`:${line}`);
    await this.find('.quick-input-list .monaco-list-row', String(line)).waitFor();
    await this.page.keyboard.press('Enter');
  }

  async pick(label: string): Promise<void> {
    await this.find('.quick-input-list .monaco-list-row', label).click();
  }

  /** Answers the input box that has this title. */
  async answer(title: string, value: string): Promise<void> {
    await this.find('.quick-input-title', title).waitFor();
    await this.find('.quick-input-box input').fill(value);
    await this.page.keyboard.press('Enter');
  }

  /** Types a path into the file dialog. The dialog writes its own path once it has listed its folder, so wait for that. */
  async typePath(file: string): Promise<void> {
    const input = this.find('.quick-input-box input');
    await this.find('.quick-input-list .monaco-list-row .label-name', /^\.\.$/).waitFor();
    await this.page.waitForFunction(`document.querySelector('.quick-input-box input').value.startsWith('/')`);
    await input.fill(file);
  }

  /** Points at a word of the visible line that holds `line`. The editor drops a hover whenever it lays out again. */
  async hover(line: string, word: string): Promise<Locator> {
    const target = this.find('.view-line', line).locator('span span', { hasText: word }).first();
    const hover = this.find('.monaco-editor .monaco-hover:not(.hidden)', /\S/);
    await retry(async () => {
      await this.page.mouse.move(0, 0);
      await target.hover({ timeout: 10_000 });
      await hover.locator('strong').first().waitFor({ timeout: 10_000 });
    });
    return hover;
  }

  treeRow(label: string | RegExp): Locator {
    const name = this.page.locator('.label-name', { hasText: label });
    return this.page.locator('.sidebar .monaco-list-row', { has: name }).first();
  }

  async expand(...labels: (string | RegExp)[]): Promise<void> {
    for (const label of labels) await this.treeRow(label).locator('.monaco-tl-twistie').click();
  }

  /** Like `expand`, for rows that may be open already. */
  async reveal(...labels: string[]): Promise<void> {
    const briefly = { timeout: 5000 };
    // A row that is expanded while the tree is being refreshed folds again.
    await retry(async () => {
      for (const label of labels)
        if ((await this.treeRow(label).getAttribute('aria-expanded', briefly)) !== 'true') await this.expand(label);
    });
  }

  async openSideView(): Promise<void> {
    await this.find('.activitybar a[aria-label^="Talend Lineage"]').click();
  }

  notification(text: string | RegExp): Locator {
    return this.find('.notification-list-item', text);
  }

  /** The key is lost while the workbench is still starting. */
  private async quickOpen(text: string): Promise<void> {
    await retry(async () => {
      await this.page.keyboard.press('F1');
      await this.find('.quick-input-box input').fill(text, { timeout: 10_000 });
    });
  }
}

async function retry(action: () => Promise<void>, attempts = 6): Promise<void> {
  for (let left = attempts - 1; left > 0; left--) {
    const succeeded = await action().then(
      () => true,
      () => false,
    );
    if (succeeded) return;
  }
  await action();
}
