import { carriesRows, type JobLink, type JobNode } from '../components/graph';

/** Components that are linked by rows or ELT tables, and so run as one. */
export interface Subjob {
  /** Each comes after the components that feed it. */
  nodes: JobNode[];
  /** The triggers and iterations that start it. */
  starters: JobLink[];
}

/** In the order in which a job starts them: tPrejob first, catchers and tPostjob last. */
export function findSubjobs(nodes: Iterable<JobNode>): Map<JobNode, Subjob> {
  const subjobs = new Map<JobNode, Subjob>();
  for (const first of [...nodes].sort((a, b) => rank(a) - rank(b))) {
    if (subjobs.has(first)) continue;
    const members = new Set([first]);
    for (const node of members) {
      for (const edge of [...node.incoming, ...node.outgoing].filter(joinsSubjob))
        members.add(edge.source).add(edge.target);
    }
    const starters = [...members].flatMap((node) => node.incoming.filter((edge) => !joinsSubjob(edge)));
    const subjob = { nodes: inFlowOrder(members), starters };
    for (const node of members) subjobs.set(node, subjob);
  }
  return subjobs;
}

export function joinsSubjob(edge: JobLink): boolean {
  return carriesRows(edge) || edge.kind === 'table';
}

function rank({ component: { type } }: JobNode): number {
  return type === 'tPrejob' ? 0 : type === 'tPostjob' ? 3 : type.endsWith('Catcher') ? 2 : 1;
}

/** Puts each component after those that feed it. Lookups come last, because the walk follows them on demand. */
function inFlowOrder(members: Set<JobNode>): JobNode[] {
  const feeds = (edge: JobLink): boolean => joinsSubjob(edge) && edge.kind !== 'lookup';
  const lookups = new Set([...members].filter((node) => node.outgoing.some(({ kind }) => kind === 'lookup')));
  for (const node of lookups) for (const edge of node.incoming.filter(joinsSubjob)) lookups.add(edge.source);
  const waiting = new Map([...members].map((node) => [node, node.incoming.filter(feeds).length]));
  const ordered = [...members].filter((node) => waiting.get(node) === 0);
  for (const node of ordered) {
    for (const { target } of node.outgoing.filter(feeds)) {
      waiting.set(target, (waiting.get(target) ?? 0) - 1);
      if (waiting.get(target) === 0) ordered.push(target);
    }
  }
  const all = [...new Set([...ordered, ...members])];
  return [...all.filter((node) => !lookups.has(node)), ...all.filter((node) => lookups.has(node))];
}
