import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { CACHE_FOLDER } from './instance';

const ARTIFACT = 'io.github.marquezproject:marquez-api';
/** The newest release first. Not every release is published as a jar. */
const VERSIONS = ['0.51.1', '0.50.0'];

/** The repository answered, and does not have the jar. Any other failure is a plain error. */
export class JarUnavailable extends Error {}

/** The path of Marquez's server, downloaded if need be. */
export function marquezJar(): string {
  const given = process.env.MARQUEZ_JAR;
  if (given && !existsSync(given)) throw new Error(`MARQUEZ_JAR names ${given}, which does not exist.`);
  if (given) return path.resolve(given);

  const version = VERSIONS.find((each) => existsSync(cachedJar(each))) ?? VERSIONS.find(download);
  if (version) return cachedJar(version);
  throw new JarUnavailable(
    `Maven's repository has no ${ARTIFACT} in version ${VERSIONS.join(' or ')}. ` +
      'Set MARQUEZ_JAR to a copy of that jar, or run "docker compose up".',
  );
}

function cachedJar(version: string): string {
  return path.join(CACHE_FOLDER, `marquez-api-${version}.jar`);
}

/** Through Maven, so that the user's mirror and proxy apply. */
function download(version: string): boolean {
  console.error(`Downloading ${ARTIFACT}:${version}…`);
  mkdirSync(CACHE_FOLDER, { recursive: true });
  const draft = mkdtempSync(path.join(CACHE_FOLDER, 'download-'));
  try {
    const goal = 'org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy';
    const settings = [`-Dartifact=${ARTIFACT}:${version}`, `-DoutputDirectory=${draft}`];
    const maven = spawnSync('mvn', ['--batch-mode', '--quiet', '--update-snapshots', goal, ...settings], {
      cwd: draft,
      encoding: 'utf8',
    });
    if (maven.error) throw new Error(`Could not run Maven: ${maven.error.message}. Install it, or set MARQUEZ_JAR.`);
    if (maven.stdout.includes(`Could not find artifact ${ARTIFACT}`)) return false;
    if (maven.status !== 0) throw new Error(`Maven failed:\n${maven.stdout}${maven.stderr}`);
    renameSync(path.join(draft, path.basename(cachedJar(version))), cachedJar(version));
    return true;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
