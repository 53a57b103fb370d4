import type { TreeNode } from '../../protocol/workspace';

/** What a node of the side view stands for. Nodes are found again by name, so that they outlive a re-analysis. */
export type NodeRef = { kind: 'folder'; root: string; folder: string } | JobPart | DatasetPart;

export type DatasetPart =
  | { kind: 'systems' }
  | { kind: 'system'; namespace: string; container?: string }
  | { kind: 'dataset' | 'dataset-columns' | 'writers' | 'readers'; key: string }
  | { kind: 'dataset-column'; key: string; column: string };

export type JobPart = { file: string } & (
  | { kind: 'job' | 'inputs' | 'outputs' | 'calls' }
  /** Every output column of the job. Only lists ask for this and for `flow`. */
  | { kind: 'columns' }
  | { kind: 'flow'; component: string; flow: string }
  | { kind: 'input' | 'output'; dataset: string }
  | { kind: 'column'; dataset: string; column: string }
);

export function nodeId(node: NodeRef): string {
  return JSON.stringify(node);
}

export function parseNodeId(id: string): NodeRef {
  return JSON.parse(id) as NodeRef;
}

const collator = new Intl.Collator('en', { numeric: true });

export function byLabel(a: TreeNode, b: TreeNode): number {
  return collator.compare(a.label, b.label);
}
