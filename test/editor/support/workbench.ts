import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator, Page } from 'playwright-core';
import { retry } from './retry';

const INPUT = '.quick-input-box input';
const ROW = '.quick-input-list .monaco-list-row';
export const BRIEFLY = { timeout: 5000 };
/** VS Code shows at most three notifications within this time, and files the others away unseen. */
const NOTIFICATION_INTERVAL_MS = 800;

/** What a user does in the editor's window. */
export class Workbench {
  private wasNotified = false;

  constructor(private readonly page: Page) {}

  find(selector: string, hasText?: string | RegExp): Locator {
    return this.page.locator(selector, { hasText }).first();
  }

  async waitUntilIndexed(): Promise<void> {
    await this.find('.statusbar-item', /Talend: (?!indexing)/).waitFor();
  }

  async run(command: string): Promise<void> {
    if (this.wasNotified) await sleep(NOTIFICATION_INTERVAL_MS);
    this.wasNotified = false;
    // A row is highlighted once the list has been filtered, and no longer moves.
    const row = this.page.locator(ROW, { hasText: command, has: this.page.locator('.highlight') }).first();
    await this.quickOpen(`>${command}`, row);
  }

  async goToLine(line: number): Promise<void> {
    await this.quickOpen(`:${line}`, this.find(ROW, new RegExp(`line ${line}\\b`)));
    await this.find('.statusbar-item', `Ln ${line},`).waitFor();
  }

  async pick(label: string): Promise<void> {
    await this.find(ROW, label).click();
  }

  /** Answers the input box that has this title, and waits until it has taken the answer. */
  async answer(title: string, value: string): Promise<void> {
    const heading = this.find('.quick-input-title', title);
    await heading.waitFor();
    await this.find(INPUT).fill(value);
    await this.find(INPUT).press('Enter');
    await heading.waitFor({ state: 'hidden' });
  }

  /** A lens of the finished index. The editor asks for none while its text has lost the focus. */
  async lens(text: string): Promise<Locator> {
    const lens = this.find('.codelens-decoration:not(:has-text("Provisional")) a', text);
    await retry(async () => {
      await this.find('.editor-instance .native-edit-context, .editor-instance textarea.inputarea').focus(BRIEFLY);
      await lens.waitFor(BRIEFLY);
    });
    return lens;
  }

  /** Types a path into the file dialog. The dialog writes its own path once it has listed its folder, so wait for that. */
  async typePath(file: string): Promise<void> {
    const input = this.find(INPUT);
    await this.find(`${ROW} .label-name`, /^\.\.$/).waitFor();
    await this.page.waitForFunction(`document.querySelector('${INPUT}').value.startsWith('/')`);
    await input.fill(file);
  }

  /**
   * Points at a word of the visible line that holds `line`, gives the hover's text, and may follow a link in it.
   * The editor drops a hover whenever it lays out again.
   */
  async hover(line: string, word: string, { link }: { link?: string } = {}): Promise<string> {
    const target = this.find('.view-line', line).locator('span span', { hasText: word }).first();
    const hover = this.find('.monaco-editor .monaco-hover:not(.hidden)', /\S/);
    return retry(async () => {
      await this.page.mouse.move(0, 0);
      await target.hover(BRIEFLY);
      await hover.locator('strong').first().waitFor(BRIEFLY);
      const text = await hover.innerText(BRIEFLY);
      if (link) await hover.getByText(link, { exact: true }).and(this.page.locator('a')).click(BRIEFLY);
      return text;
    });
  }

  treeRow(label: string | RegExp): Locator {
    const name = this.page.locator('.label-name', { hasText: label });
    return this.page.locator('.sidebar .monaco-list-row', { has: name }).first();
  }

  /** Opens rows of the side view. One that is opened in the instant of a refresh folds again. */
  async reveal(...labels: string[]): Promise<void> {
    await retry(async () => {
      for (const row of labels.map((label) => this.treeRow(label))) {
        if ((await row.getAttribute('aria-expanded', BRIEFLY)) !== 'true')
          await row.locator('.monaco-tl-twistie').click(BRIEFLY);
        await row.and(this.page.locator('[aria-expanded=true]')).waitFor(BRIEFLY);
      }
    });
  }

  /** A click on its icon would close it if it were open. */
  async openSideView(): Promise<void> {
    await this.find('.activitybar a[aria-label^="Talend Lineage"]').waitFor();
    await this.run('Talend Lineage: Focus on Jobs View');
  }

  notification(text: string | RegExp): Locator {
    this.wasNotified = true;
    return this.find('.notification-list-item', text);
  }

  /** The key is lost while the workbench is starting, and the box closes when an editor that opens takes the focus. */
  private async quickOpen(text: string, row: Locator): Promise<void> {
    await retry(async () => {
      // An open palette keeps the commands that it had when it opened.
      if (await this.find(INPUT).isVisible()) await this.find(INPUT).press('Escape', BRIEFLY);
      await this.page.keyboard.press('F1');
      await this.find(INPUT).fill(text, BRIEFLY);
      await row.waitFor(BRIEFLY);
      // A click that runs out of time may have happened, and would run the command twice.
      await row.click({ timeout: 20_000 });
    });
  }
}
