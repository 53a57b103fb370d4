import { chosenInstance } from '../../scripts/marquez/instance';
import { isUp } from '../../scripts/marquez/server';

/** These tests write to Marquez, so they use only one that was named, or that `npm run marquez` started. */
export default async function findMarquez() {
  if (process.env.MARQUEZ_URL) return;
  const instance = chosenInstance();
  if (!(await isUp(instance))) throw new Error('Start Marquez with "npm run marquez -- up", or set MARQUEZ_URL.');
  process.env.MARQUEZ_URL = instance.url;
}
