import v8 from 'node:v8';

const HEADROOM_BYTES = 130 * 2 ** 20;
/** From here on, memory counts for more than time. It includes that of the workers. */
const LARGE_PROCESS_BYTES = 700 * 2 ** 20;
const LEAST_PERCENT = 12;
const CHECK_MS = 200;

/** Sets V8 up for a large index and much code that is only lukewarm. It holds for the whole process. */
export function tuneEngine(): void {
  // Optimising the Java parser's WASM costs far more time and memory than it ever saves.
  v8.setFlagsFromString('--liftoff-only');
  // Node 20 has no middle tier, and spends a third of an export on optimising. Later versions lack the flag.
  if (process.versions.v8.startsWith('11.3.')) v8.setFlagsFromString('--interrupt-budget=700000');
  // What a job's analysis makes is soon garbage. V8 would take it for lasting, and leave it to a full collection.
  v8.setFlagsFromString('--no-allocation-site-pretenuring');
  let percent = 0;
  // Left alone, V8 collects a small heap again and again, and lets a large one grow to four times the index.
  const setGrowth = (): void => {
    const headroom = process.memoryUsage.rss() < LARGE_PROCESS_BYTES ? HEADROOM_BYTES : 0;
    const wanted = Math.max(LEAST_PERCENT, Math.min(400, (100 * headroom) / v8.getHeapStatistics().used_heap_size));
    if (Math.abs(wanted - percent) < percent / 4) return;
    percent = Math.round(wanted);
    v8.setFlagsFromString(`--heap-growing-percent=${percent}`);
  };
  setGrowth();
  setInterval(setGrowth, CHECK_MS).unref();
}
