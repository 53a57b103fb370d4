import { homedir } from 'node:os';
import path from 'node:path';

/** One Marquez with its own database. Two can run at once if they differ in port. */
export interface Instance {
  port: number;
  url: string;
  /** Holds the database, the configuration and the logs. */
  folder: string;
}

export const CACHE_FOLDER = path.join(homedir(), '.cache', 'talend-lineage');
export const IS_ROOT = process.getuid?.() === 0;

export function chosenInstance(): Instance {
  const port = Number(process.env.MARQUEZ_PORT || 5001);
  if (!Number.isInteger(port) || port < 1 || port > 65535) throw new Error('MARQUEZ_PORT is not a port number.');
  // PostgreSQL refuses to run as root, and its own user cannot enter root's home.
  const parent = IS_ROOT ? '/var/cache/talend-lineage' : CACHE_FOLDER;
  const folder = path.resolve(process.env.MARQUEZ_STATE || path.join(parent, `marquez-${port}`));
  return { port, url: `http://127.0.0.1:${port}`, folder };
}
