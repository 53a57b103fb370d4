import { either } from '../java/choose';
import { readsData, type Value } from '../java/value';

import type { Node } from './graph';
import type { Site } from './site';

/**
 * A flow runs row by row, so code that reads a variable sees what a later component stored for the previous row.
 * The first walk notes such a pair among the run's globals, and the second hands the value to the reader.
 */

export function withCarried({ run, node }: Site, key: string, value: Value): Value {
  const id = idOf(node, key);
  if (run.memory.assignedInFlow?.has(id)) return value;
  run.memory.missed.add(id);
  const carried = run.foresight?.globals.get(id);
  return carried ? either(value, carried) : value;
}

export function carry({ run: { memory }, node }: Site, key: string, value: Value): void {
  const id = idOf(node, key);
  (memory.assignedInFlow ??= new Set()).add(id);
  if (!memory.missed.has(id) || !readsData(value)) return;
  memory.globals.set(id, either(memory.globals.get(id) ?? value, value));
}

function idOf(node: Node, key: string): string {
  const seen = new Set([node]);
  let first = node;
  for (first of seen) seen.add(first.incoming.find(({ kind }) => kind === 'main')?.source ?? first);
  return `${first.name}\n${key}`;
}
