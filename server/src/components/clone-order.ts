import { upstreamSteps } from '../model/explanation';
import type { Step } from '../model/step';

/** With Node's default stack, `structuredClone` overflows on a chain of about 750 steps. */
const MAX_CLONED_DEPTH = 100;

/**
 * A tJavaRow with a thousand lines of `text.append(row1.a);` gives a chain of steps that is too long for
 * `structuredClone` and `v8.serialize`, which recurse. They stop at an object that they have met before, so data with
 * such a chain starts with this list of its steps, each after those that it uses. Undefined if no chain is long.
 */
export function cloneOrderOf(lastSteps: Step[]): Step[] | undefined {
  const ordered = upstreamSteps(lastSteps);
  const depths = new Map<Step, number>();
  for (const step of ordered) {
    const depth = step.uses.reduce((most, use) => Math.max(most, 1 + (depths.get(use.step) ?? 0)), 0);
    if (depth > MAX_CLONED_DEPTH) return ordered;
    depths.set(step, depth);
  }
  return undefined;
}
