import { setTimeout as sleep } from 'node:timers/promises';

/** For steps that the editor may undo, or not be ready for. Each wait in them must be short. */
export async function retry<Result>(
  action: () => Result | Promise<Result>,
  { timeoutMs = 90_000, pauseMs = 0 } = {},
): Promise<Result> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await action();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(pauseMs);
    }
  }
}
