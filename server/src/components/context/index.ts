import type { Value } from '../../java/value';
import type { Gap, GapReason } from '../../model/gap';
import type { Message } from '../../model/job-lineage';
import type { Place } from '../../model/place';
import type { Problem } from '../../model/problem';
import type { Influence } from '../../model/step';
import type { NamingContext } from '../../naming/namer';
import { statedBeside } from '../../naming/stated-names';
import type { Component } from '../../talend/item';
import { redact } from '../../talend/secrets';
import { noteTable } from '../database/objects';
import { lookUp, type JobNode } from '../graph';
import type { JobWalk } from '../job-walk';
import { ComponentDatasets } from './datasets';
import { ComponentFlows } from './flows';
import { ComponentJava } from './java';
import type { Session } from './session';
import { ComponentSettings } from './settings';
import { ComponentSteps } from './steps';

export type Handler = (context: ComponentContext) => void;

/** A component at one point of a job's walk. A handler takes the parts that it needs: `({ settings }) => …`. */
export class ComponentContext {
  /** Unique in the job. Inside a joblet it has the joblet's prefix: `Audit_1_tMap_1`. */
  readonly name: string;
  readonly component: Component;
  /** The component's type or, for a declared copy of a stock component, that one's. */
  readonly type: string;
  readonly settings: ComponentSettings;
  readonly flows: ComponentFlows;
  readonly steps: ComponentSteps;
  readonly datasets: ComponentDatasets;
  readonly report: ComponentReport;
  readonly java: ComponentJava;
  /** The first argument of `nameTable`, `nameFile` and their like. */
  readonly naming: NamingContext;
  readonly session: Session = {};
  readonly messages: Message[] = [];
  /** Set by a component that iterates: the `globalMap` entries of each round, and the clauses that pick the rounds. */
  iteration?: { rounds: Map<string, Value>[]; influences: Influence[] };

  constructor(
    readonly walk: JobWalk,
    readonly node: JobNode,
  ) {
    this.name = node.name;
    this.component = node.component;
    this.type = walk.host.describedComponent(node.component.type)?.copyOf ?? node.component.type;
    this.settings = new ComponentSettings(this);
    this.flows = new ComponentFlows(this);
    this.steps = new ComponentSteps(this);
    this.datasets = new ComponentDatasets(this);
    this.report = new ComponentReport(this);
    this.java = new ComponentJava(this);
    this.naming = namingContextOf(this);
  }

  /** Another component of the job, by the name that this one's settings know it by. */
  find(name: string): JobNode | undefined {
    return lookUp(this.node.scope, (scope) => this.walk.graph.nodes.get(scope.prefix + name));
  }
}

/** Takes what we do not know about a component (a gap) and what the user should mend (a problem). */
class ComponentReport {
  constructor(private readonly context: ComponentContext) {}

  unknown(reason: GapReason, message: string, place?: Place): Gap {
    return this.gap('unknown', reason, message, place);
  }

  assumed(reason: GapReason, message: string, place?: Place): Gap {
    return this.gap('assumed', reason, message, place);
  }

  /** Adds a gap to the job. To mark a column as well, put the result into that column's step. */
  gap(status: Gap['status'], reason: GapReason, message: string, place = this.context.component.place): Gap {
    const gap = { status, reason, message: redact(message), component: this.context.name, place };
    this.context.walk.findings.gaps.push(gap);
    return gap;
  }

  problem(problem: Problem): void {
    this.context.walk.findings.problems.push(problem);
  }
}

function namingContextOf({ walk, component, report }: ComponentContext): NamingContext {
  const { job, variables } = walk;
  return {
    project: job.project,
    job: job.name,
    context: variables.context.name,
    scopedNames: walk.scopedNames,
    namingRules: (namespace) => walk.host.namingRules(namespace),
    statedFor(variable, kind) {
      const stating = statedBeside(variable, kind, variables);
      if (!stating) return undefined;
      const { pieces, setting } = variables.read(walk.store, stating.name, component.place);
      return { ...stating, pieces, place: setting?.place ?? component.place };
    },
    noteTable: (table) => noteTable({ walk }, table),
    report: (problem) => report.problem(problem),
    dependOn: (uses) => uses.forEach(({ step }) => walk.findings.dependencies.add(step)),
  };
}
