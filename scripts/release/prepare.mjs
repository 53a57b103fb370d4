// npm's `prepare` step, the only one that it runs in a clone when it installs from a git URL.
// This is plain JavaScript because it may run before any dependency is there.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import process from 'node:process';

const { npm_command: command, npm_execpath: npm, npm_config_ignore_scripts: ignoresScripts } = process.env;
const run = (...args) => execFileSync(process.execPath, [npm, ...args], { stdio: ['ignore', 2, 2] });

// `npm ci` has no use for a build, and npm 10 runs this step for `npm pack --ignore-scripts` too.
if (command !== 'ci' && ignoresScripts !== 'true' && existsSync('node_modules/tsx')) run('run', 'build');
