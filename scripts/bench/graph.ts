/**
 * Times the first picture in code-server, from the command to the first card, with no analyses kept on disk:
 * `tsx scripts/bench/graph.ts FOLDER JOB.item A.vsix [B.vsix…]`. The packages take turns. Needs CODE_SERVER_PREFIX.
 */
import path from 'node:path';
import { append } from '../../server/src/model/collections';
import { startEditor, type Editor } from '../../test/editor/support/code-server';
import { GraphFrame } from '../../test/editor/support/graph';
import { Workbench } from '../../test/editor/support/workbench';

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const COMMANDS = { 'job view': 'Show the inside of this job', graph: 'Talend Lineage: Show graph' };

async function firstPicture({ page }: Editor, command: string): Promise<number> {
  const ui = new Workbench(page);
  await ui.run(command);
  const started = performance.now();
  // A locator's own polling slows down to twice a second.
  const cards = new GraphFrame(page).frame.locator('.tl-card');
  while ((await cards.count().catch(() => 0)) === 0) await page.waitForTimeout(20);
  const elapsed = performance.now() - started;
  await ui.run('View: Close Editor');
  await page.locator('iframe.webview').waitFor({ state: 'detached' });
  return elapsed;
}

async function main(folder: string, job: string, packages: string[]): Promise<void> {
  const editors = new Map<string, Editor>();
  const times = new Map<string, number[]>();
  try {
    for (const install of packages)
      editors.set(path.basename(install), await startEditor({ install, settings: { 'talendLineage.cache': false } }));
    for (let round = 0; round < ROUNDS; round++) {
      for (const [view, command] of Object.entries(COMMANDS)) {
        for (const [name, editor] of editors) {
          const ui = new Workbench(editor.page);
          await editor.open(folder, { openFile: job });
          await ui.find('.statusbar-item', 'Talend: ').waitFor();
          append(times, `${view}, at the start: ${name}`, await firstPicture(editor, command));
          await ui.waitUntilIndexed();
          append(times, `${view}, once indexed: ${name}`, await firstPicture(editor, command));
          await editor.page.goto('about:blank');
        }
      }
    }
  } finally {
    for (const editor of editors.values()) await editor.close();
    for (const [what, all] of [...times].sort()) {
      const sorted = all.map(Math.round).sort((a, b) => a - b);
      console.log(`${what}: median ${sorted[sorted.length >> 1]} ms of ${sorted.join(' ')}`);
    }
  }
}

const [folder = '', job = '', ...packages] = process.argv.slice(2).map((each) => path.resolve(each));
void main(folder, job, packages);
