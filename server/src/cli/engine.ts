import v8 from 'node:v8';

const LARGE_HEAP_BYTES = 700 * 2 ** 20;
const CHECK_MS = 1000;

let isTuned = false;

/** Sets V8 up for a large index and much code that is only lukewarm. It holds for the whole process. */
export function tuneEngine(): void {
  if (isTuned) return;
  isTuned = true;
  // Optimising the Java parser's WASM costs far more time and memory than it ever saves.
  v8.setFlagsFromString('--liftoff-only');
  // Node 20 has no middle tier, and spends a third of an export on optimising. Later versions lack the flag.
  if (process.versions.v8.startsWith('11.3.')) v8.setFlagsFromString('--interrupt-budget=700000');
  // Left alone, V8 lets the heap grow to four times the index between collections.
  v8.setFlagsFromString('--heap-growing-percent=50');
  const timer = setInterval(() => {
    if (v8.getHeapStatistics().used_heap_size < LARGE_HEAP_BYTES) return;
    v8.setFlagsFromString('--heap-growing-percent=15');
    clearInterval(timer);
  }, CHECK_MS).unref();
}
