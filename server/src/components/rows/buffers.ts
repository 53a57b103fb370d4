import type { ComponentContext, Handler } from '../context/index';
import type { JobNode } from '../graph';
import { BUFFER } from '../job-walk';

/** Rows kept in memory are no dataset: lineage passes through them, by position. */
export const BUFFERS: Record<string, Handler> = {
  tHashOutput: (context) => fillBuffer(context, hashOf(context, context.node)),
  tHashInput: (context) => readBuffer(context, hashOf(context, context.find(context.settings.value('LIST')))),
  tBufferOutput: (context) => fillBuffer(context, BUFFER),
  tBufferInput: (context) => readBuffer(context, BUFFER),
};

function fillBuffer({ walk, flows }: ComponentContext, buffer: string): void {
  if (flows.inputs.length === 0) return;
  flows.passOn(walk.iterationInfluences);
  const { bufferedRows } = walk.memory;
  const own = flows.shown.slice(0, 1).map(({ flow }) => (flow.fields.length > 0 ? flow : flows.main));
  bufferedRows.set(buffer, [...(bufferedRows.get(buffer) ?? []), ...own]);
}

function readBuffer({ name, walk, flows, report }: ComponentContext, buffer: string): void {
  const kept = walk.memory.bufferedRows.get(buffer) ?? walk.firstPass?.bufferedRows.get(buffer);
  if (kept) return flows.passByPosition(kept);
  walk.memory.readTooEarly.add(buffer);
  flows.passByPosition([], [report.unknown('missing-column', `Nothing in the job fills what ${name} reads.`)]);
}

/** A tHashOutput with "Link with a tHashOutput" shares that one's buffer. */
function hashOf(context: ComponentContext, output: JobNode | undefined): string {
  const seen = new Set<JobNode>();
  let first = output;
  while (first && !seen.has(first) && first.component.settings.isOn('LINK_WITH')) {
    seen.add(first);
    first = context.find(first.component.settings.value('LIST')) ?? first;
  }
  return `hash ${first?.name ?? context.name}`;
}
