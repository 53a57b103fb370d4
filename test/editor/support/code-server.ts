import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { type Browser, chromium, type Page } from 'playwright-core';
import { writeVsix } from '../../../scripts/release/vsix';

/** Where conda-forge's code-server is installed. */
export const CODE_SERVER_PREFIX = process.env.CODE_SERVER_PREFIX;

export interface EditorOptions {
  /** The .vsix to install. With `true`, the extension is packaged as it was last built. */
  install?: boolean | string;
  asksForTrust?: boolean;
  settings?: Record<string, unknown>;
  viewport?: { width: number; height: number };
  scale?: number;
}

export interface Editor {
  page: Page;
  /** `paths` are the workbench's own options, such as `openFile` and `extensionTestsPath`. */
  open(folder: string, paths?: Record<string, string>): Promise<void>;
  close(): Promise<void>;
}

const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'files.autoSave': 'off',
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
};

const OFFLINE_BROWSER = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** A real VS Code with a fresh profile: code-server on loopback, shown in a headless Chromium. */
export async function startEditor(options: EditorOptions = {}): Promise<Editor> {
  if (!CODE_SERVER_PREFIX) throw new Error('Set CODE_SERVER_PREFIX to the folder in which code-server is installed.');
  const home = mkdtempSync(path.join(tmpdir(), 'talend-lineage-editor-'));
  mkdirSync(`${home}/data/User`, { recursive: true });
  writeFileSync(`${home}/data/User/settings.json`, JSON.stringify({ ...QUIET_SETTINGS, ...options.settings }));

  // Not `bin/code-server`, which takes any `node` on the path and splits arguments at spaces.
  const node = `${CODE_SERVER_PREFIX}/bin/node`;
  const env = { ...process.env, EXTENSIONS_GALLERY: '{}', XDG_DATA_HOME: home, XDG_STATE_HOME: home };
  const profile = [
    `${CODE_SERVER_PREFIX}/share/code-server/out/node/entry.js`,
    ...['--config', `${home}/config.yaml`, '--user-data-dir', `${home}/data`, '--extensions-dir', `${home}/extensions`],
  ];
  const vsix = options.install === true ? await packageInto(home) : options.install;
  if (vsix) execFileSync(node, [...profile, '--install-extension', vsix], { env });

  const flags = ['--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-proxy'];
  flags.push('--disable-telemetry', '--disable-update-check');
  if (!options.asksForTrust) flags.push('--disable-workspace-trust');
  const server = spawn(node, [...profile, ...flags], { env, detached: true });
  const stopServer = (): void => {
    // The whole group, which holds the extension host and the language server.
    if (server.pid && server.exitCode === null) process.kill(-server.pid, 'SIGKILL');
  };
  process.once('exit', stopServer);

  let browser: Browser | undefined;
  const close = async (): Promise<void> => {
    await browser?.close();
    process.off('exit', stopServer);
    stopServer();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
  try {
    const host = await addressOf(server);
    browser = await chromium.launch({ executablePath: findChromium(), args: OFFLINE_BROWSER });
    const viewport = options.viewport ?? { width: 1400, height: 900 };
    const page = await browser.newPage({ viewport, deviceScaleFactor: options.scale });
    page.setDefaultTimeout(90_000);
    const open: Editor['open'] = async (folder, paths = {}) => {
      const payload = Object.entries(paths).map(([key, file]) => [key, `vscode-remote://${host}${file}`]);
      const kind = folder.endsWith('.code-workspace') ? 'workspace' : 'folder';
      await page.goto(`http://${host}/?${new URLSearchParams({ [kind]: folder, payload: JSON.stringify(payload) })}`);
    };
    return { page, open, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function packageInto(folder: string): Promise<string> {
  const packagePath = path.join(folder, 'extension.vsix');
  await writeVsix(packagePath);
  return packagePath;
}

function addressOf(server: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = '';
    server.stdout?.on('data', (chunk) => {
      output += String(chunk);
      const address = /listening on http:\/\/([\d.:]+)\//.exec(output)?.[1];
      if (address) resolve(address);
    });
    server.stderr?.on('data', (chunk) => (output += String(chunk)));
    server.once('error', reject);
    server.once('exit', () => reject(new Error(`code-server stopped:\n${output}`)));
  });
}

export function findChromium(): string {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const found = names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
  if (!found) throw new Error('Chromium is not on the path.');
  return found;
}
