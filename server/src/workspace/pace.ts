import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 8;
/** A request takes several turns of the event loop from its first byte to its answer. */
const TURNS_PER_PAUSE = 10;

/** Runs long work in slices, with a pause for requests between them. It stops early once `isWanted` is false. */
export async function runInSlices(steps: Iterator<unknown>, isWanted: () => boolean): Promise<void> {
  while (isWanted()) {
    const deadline = performance.now() + SLICE_MS;
    do {
      if (steps.next().done) return;
    } while (performance.now() < deadline && isWanted());
    for (let turn = 0; turn < TURNS_PER_PAUSE; turn++) await setImmediate();
  }
}
