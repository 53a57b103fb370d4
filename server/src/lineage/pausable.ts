/** Work that yields wherever it may be paused, so that a large job does not hold up a hover. */
export type Pausable<T> = Generator<void, T, void>;

export function withoutPause<T>(work: Pausable<T>): T {
  for (;;) {
    const next = work.next();
    if (next.done) return next.value;
  }
}
