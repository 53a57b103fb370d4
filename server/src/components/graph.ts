import type { LinkKind } from '../model/job-lineage';
import type { Component, Link, Schema } from '../talend/item';

/** A job's active components and links, with its joblets expanded in place. */
export interface JobGraph {
  nodes: Map<string, JobNode>;
}

export interface JobNode {
  /** Inside a joblet, it starts with the name of the joblet's use. */
  name: string;
  component: Component;
  scope: Scope;
  incoming: JobLink[];
  outgoing: JobLink[];
  /** A joblet's use or port, or a deactivated component that passes its rows on. */
  role?: 'joblet' | 'port' | 'bypassed';
  jobletFile?: string;
  /** Why a joblet that was found is not expanded. */
  refusal?: string;
}

export interface JobLink {
  link: Link;
  kind: LinkKind;
  source: JobNode;
  target: JobNode;
}

/** The job itself, or one use of a joblet. A name is looked up in the joblet first, and then outwards. */
export interface Scope {
  prefix: string;
  parent?: Scope;
  /** Row links by label. */
  rows: Map<string, JobLink>;
}

export function carriesRows({ kind }: { kind: LinkKind }): boolean {
  return kind === 'main' || kind === 'lookup';
}

export function lookUp<T>(scope: Scope | undefined, find: (scope: Scope) => T | undefined): T | undefined {
  return scope && (find(scope) ?? lookUp(scope.parent, find));
}

export function mainSchema({ schemas }: Component): Schema | undefined {
  const filled = (connector: string): Schema | undefined =>
    schemas.find((each) => each.connector === connector && each.columns.length > 0);
  return filled('MAIN') ?? filled('FLOW') ?? schemas.find((each) => each.connector !== 'REJECT');
}

/** A link's `metaname` is not enough to find its schema: on a reject link it often names the main one, or none. */
export function schemaOfLink({ link, source }: JobLink): Schema | undefined {
  const { schemas } = source.component;
  const ofPort = link.connector === 'FLOW' ? [] : schemas.filter((each) => each.connector === link.connector);
  const named = (ofPort.length > 0 ? ofPort : schemas).filter((each) => each.name === link.schemaName);
  const found = [...named, ...ofPort].find((each) => each.columns.length > 0);
  return found ?? (schemas.find((each) => each.name === link.label) || mainSchema(source.component));
}
