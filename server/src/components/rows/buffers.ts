import type { Influence } from '../../model/step';
import type { ComponentContext, Handler } from '../context/index';
import { allOf } from '../declaration';
import type { JobNode } from '../graph';
import { BUFFER } from '../job-walk';

/** Rows kept in memory are no dataset: lineage passes through them, by position. */
export const BUFFERS: Record<string, Handler> = {
  tHashOutput(context) {
    const { flows, steps } = context;
    const first = firstHash(context, context.node);
    // "Keep first" keeps one row for each value of the schema's keys, as a tUniqRow does.
    const isUnique = first?.component.settings.value('KEYS_MANAGEMENT') === 'KEEP_FIRST';
    const keys = flows.columns.filter(({ isKey }) => isKey && isUnique).map(({ name }) => flows.main.field(name));
    fillBuffer(context, hashOf(context, context.node), steps.influenceOfAll('group', keys));
  },
  tHashInput(context) {
    // Without "Link with a tHashOutput" it reads a cache file, and the choice in LIST is stale.
    const isLinked = context.settings.value('LINK_WITH') !== 'false';
    readBuffer(context, hashOf(context, isLinked ? context.find(context.settings.value('LIST')) : undefined));
  },
  tBufferOutput: (context) => fillBuffer(context, BUFFER),
  tBufferInput: (context) => readBuffer(context, BUFFER),
  ...allOf('tPartitioner tDepartitioner tCacheOut', (context) => fillBuffer(context, `rows of ${context.name}`)),
  ...allOf('tCollector tRecollector tCacheIn', (context) =>
    readBuffer(context, `rows of ${partnerOf(context)?.name ?? ''}`),
  ),
};

/** The component that hands its rows over: the one that a setting names, or else the one whose "Starts" link leads here. */
function partnerOf(context: ComponentContext): JobNode | undefined {
  const { type, node, settings } = context;
  const named = type === 'tCollector' ? undefined : context.find(settings.value('DEPART_COMPONENT', 'OUTPUT_CACHE'));
  return named ?? node.incoming.find(({ source }) => /artitioner$/.test(source.component.type))?.source;
}

function fillBuffer({ walk, flows }: ComponentContext, buffer: string, clauses: Influence[] = []): void {
  if (flows.inputs.length === 0) return;
  flows.passOn([...walk.iterationInfluences, ...clauses]);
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

function hashOf(context: ComponentContext, output: JobNode | undefined): string {
  return `hash ${firstHash(context, output)?.name ?? context.name}`;
}

/** A tHashOutput with "Link with a tHashOutput" shares that one's buffer. */
function firstHash(context: ComponentContext, output: JobNode | undefined): JobNode | undefined {
  const seen = new Set<JobNode>();
  let first = output;
  while (first && !seen.has(first) && first.component.settings.isOn('LINK_WITH')) {
    seen.add(first);
    first = context.find(first.component.settings.value('LIST')) ?? first;
  }
  return first;
}
