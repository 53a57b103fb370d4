import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 8;

/** Runs long work in slices, with a turn of the event loop between them. It stops early once `isWanted` is false. */
export async function runInSlices(steps: Iterator<unknown>, isWanted: () => boolean): Promise<void> {
  while (isWanted()) {
    const deadline = performance.now() + SLICE_MS;
    do {
      if (steps.next().done) return;
    } while (performance.now() < deadline && isWanted());
    await setImmediate();
  }
}
