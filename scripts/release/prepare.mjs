// npm's `prepare` step, the only one that it runs in its clone when it installs from a git URL.
// This is plain JavaScript because it may run before any dependency is there.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';
import process from 'node:process';

const { env } = process;
const npm = (...args) => execFileSync(process.execPath, [env.npm_execpath, ...args], { stdio: ['ignore', 2, 2] });
const isGlobal = env.npm_config_global === 'true' || env.npm_config_location === 'global';
const LOCALLY = ['--global=false', '--location=project', '--prefix', process.cwd()];

if (env._PACOTE_NO_PREPARE_) {
  // npm is fetching its clone's dependencies, and will run this step again.
  if (isGlobal) repairGlobalInstall();
} else if (env.npm_command !== 'ci' && env.npm_config_ignore_scripts !== 'true' && existsSync('node_modules/tsx')) {
  npm('run', 'build', ...LOCALLY);
}

/**
 * npm passes `--global` on to the `npm install` in its clone. That fetches no dependencies, and puts a link to the
 * clone where the package is about to be unpacked. The clone is then deleted, and the command with it.
 */
function repairGlobalInstall() {
  const modules = path.join(env.npm_config_global_prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules');
  const installed = path.join(modules, env.npm_package_name);
  const isLink = lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink && realpathSync(installed) === realpathSync('.')) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
  npm('ci', '--ignore-scripts', '--include=dev', ...LOCALLY);
}
