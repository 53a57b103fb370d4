import type { LinkKind } from '../model/job-lineage';
import type { Component, Link, Schema } from '../talend/item';

/** A job's active components and links, with its joblets expanded in place. */
export interface JobGraph {
  nodes: Map<string, Node>;
}

export interface Node {
  /** With the prefix of its scope. */
  name: string;
  component: Component;
  scope: Scope;
  incoming: Edge[];
  outgoing: Edge[];
  /** A joblet's use or port, or a deactivated component that passes its rows on. */
  role?: 'joblet' | 'port' | 'bypassed';
  jobletFile?: string;
  /** Why a joblet that was found is not expanded. */
  refusal?: string;
}

export interface Edge {
  link: Link;
  kind: LinkKind;
  source: Node;
  target: Node;
}

/** The job itself, or one use of a joblet. Names of components and rows are looked up from the inside out. */
export interface Scope {
  prefix: string;
  parent?: Scope;
  /** Row links by label. */
  rows: Map<string, Edge>;
}

export function carriesRows(edge: Edge): boolean {
  return edge.kind === 'main' || edge.kind === 'lookup';
}

export function lookUp<T>(scope: Scope | undefined, find: (scope: Scope) => T | undefined): T | undefined {
  return scope && (find(scope) ?? lookUp(scope.parent, find));
}

export function mainSchema({ schemas }: Component): Schema | undefined {
  const filled = (connector: string): Schema | undefined =>
    schemas.find((each) => each.connector === connector && each.columns.length > 0);
  return filled('MAIN') ?? filled('FLOW') ?? schemas.find((each) => each.connector !== 'REJECT');
}

/** A link's `metaname` often names the main schema even on another port, and can dangle. */
export function schemaOfEdge({ link, source }: Edge): Schema | undefined {
  const { schemas } = source.component;
  const ofPort = link.connector === 'FLOW' ? [] : schemas.filter((each) => each.connector === link.connector);
  const named = (ofPort.length > 0 ? ofPort : schemas).filter((each) => each.name === link.schemaName);
  const found = [...named, ...ofPort].find((each) => each.columns.length > 0);
  return found ?? (schemas.find((each) => each.name === link.label) || mainSchema(source.component));
}
