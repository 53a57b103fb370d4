import { format } from 'node:util';
import Mocha from 'mocha';

/** VS Code calls this inside its extension host, and takes a rejection as failure. */
export async function run(): Promise<void> {
  const mocha = new Mocha({ timeout: 90_000, slow: 10_000, color: false });
  // The prefix tells the suite's output from the workbench's, which shares the console.
  Mocha.reporters.Base.consoleLog = (...parts: unknown[]) => console.log(`[suite] ${format(...parts)}`);
  mocha.suite.emit('pre-require', globalThis, 'suite', mocha);
  await import('./suite');
  const failures = await new Promise<number>((resolve) => mocha.run(resolve));
  if (failures > 0) throw new Error(`${failures} of the extension-host tests failed.`);
}
