import { append, distinct, groupBy, oncePerObject } from '../../model/collections';
import { columnKey, type Dataset } from '../../model/dataset';
import {
  movesRows,
  type ComponentLineage,
  type FlowColumn,
  type FlowLineage,
  type JobLineage,
  type LinkSummary,
} from '../../model/job-lineage';
import { originsOf } from '../../model/origins';
import type { Influence, Step, Use } from '../../model/step';

/** One column at a component that is drawn. */
export interface CanvasColumn {
  /** Unique within its component. */
  id: string;
  component: ComponentLineage;
  flow: FlowLineage;
  column: FlowColumn;
}

/** From a column to a column that is made from it, or to a component whose rows it decides. */
export interface ColumnLink {
  from: CanvasColumn;
  to?: CanvasColumn;
  component: ComponentLineage;
  carriesValue: boolean;
  influence?: Influence;
}

/** The components of one file, and how columns pass between them. A joblet's use stands for all that is in it. */
export class Canvas {
  readonly components: ComponentLineage[];
  readonly links: LinkSummary[];
  readonly columns = new Map<ComponentLineage, CanvasColumn[]>();
  readonly columnLinks: ColumnLink[] = [];
  /** Each component's joins, filters and the like that other components' columns feed. */
  readonly clauses = new Map<ComponentLineage, Influence[]>();
  private readonly byName: Map<string, ComponentLineage>;
  private readonly drawn: Set<ComponentLineage>;
  /** The columns that hold each step's value, by `stepKey`. */
  private readonly holders = new Map<string, CanvasColumn[]>();
  /** Components that rows link, and so run as one. */
  readonly subjobs: string[][];
  private readonly subjobByMember: Map<string, string[]>;
  private readonly linksTo: Map<string, LinkSummary[]>;
  private readonly linksFrom: Map<string, LinkSummary[]>;

  constructor(
    readonly lineage: JobLineage,
    file: string,
  ) {
    this.byName = new Map(lineage.components.map((component) => [component.name, component]));
    const inFile = lineage.components.filter(({ place }) => place.file === file);
    // A joblet's file is drawn as its first use.
    this.components = inFile.filter(({ joblet }) => joblet === inFile[0]?.joblet);
    this.drawn = new Set(this.components);
    this.links = lineage.links.flatMap((link) => {
      const [source, target] = [this.ownerOf(link.source)?.name, this.ownerOf(link.target)?.name];
      return source && target && source !== target ? { ...link, source, target } : [];
    });
    this.linksTo = groupBy(this.links, (link) => link.target);
    this.linksFrom = groupBy(this.links, (link) => link.source);
    this.subjobs = this.findSubjobs();
    this.subjobByMember = new Map(this.subjobs.flatMap((subjob) => subjob.map((name) => [name, subjob])));
    for (const component of this.components) this.addColumns(component);
    for (const component of this.components) this.addColumnLinks(component);
    for (const component of this.components) this.addStoredLinks(component);
  }

  /** The drawn component itself, or the use of the joblet that it lies in. */
  ownerOf(name: string | undefined): ComponentLineage | undefined {
    const component = this.byName.get(name ?? '');
    return component && (this.drawn.has(component) ? component : this.ownerOf(component.joblet));
  }

  /** Undefined for a step of a caller or a child, whose components may have the same names. */
  makerOf({ job, component }: Step): ComponentLineage | undefined {
    return job === this.lineage.job.name ? this.ownerOf(component) : undefined;
  }

  membersOf(component: ComponentLineage): ComponentLineage[] {
    return component.jobletFile
      ? this.lineage.components.filter(({ name }) => this.ownerOf(name) === component)
      : [component];
  }

  /** What a component writes, then what it reads. */
  datasetsOf(component: ComponentLineage): Dataset[] {
    return distinct(
      this.membersOf(component).flatMap(({ reads, writes }) => [...writes, ...reads]),
      ({ key }) => key,
    );
  }

  private findSubjobs(): string[][] {
    const joined = new Map<string, string[]>();
    for (const { source, target } of this.links.filter(movesRows)) {
      append(joined, source, target);
      append(joined, target, source);
    }
    const placed = new Set<string>();
    return this.components.flatMap(({ name }) => {
      if (placed.has(name)) return [];
      const members = new Set([name]);
      for (const member of members) for (const next of joined.get(member) ?? []) members.add(next);
      for (const member of members) placed.add(member);
      return [[...members]];
    });
  }

  private addColumns(component: ComponentLineage): void {
    const leaving = new Set(this.linksFrom.get(component.name)?.map((link) => link.label));
    const all = this.membersOf(component).flatMap((member) => member.flows);
    const linked = all.filter((flow) => flow.role === 'output' && leaving.has(flow.name));
    const shown = all.filter((flow) => flow.role === 'written');
    const written = shown.length > 0 ? shown : this.loadedBy(component);
    const choices = [
      [...written, ...linked],
      ...['output', 'input'].map((role) => component.flows.filter((flow) => flow.role === role)),
    ];
    // A joblet's port and its use both show the flow that leaves it.
    const flows = [...groupBy(choices.find((each) => each.length > 0) ?? [], (flow) => flow.role + flow.name).values()];
    const columns = flows.flatMap(([first]) => {
      const flow = first as FlowLineage;
      return flow.columns.map((column) => ({ id: `${flow.name}.${column.name}`, component, flow, column }));
    });
    this.columns.set(component, columns);
    for (const each of columns) for (const step of each.column.steps) append(this.holders, stepKey(step), each);
  }

  /** A bulk load or a statement has no flow, but the job's outputs know the columns that it writes. */
  private loadedBy({ name, writes }: ComponentLineage): FlowLineage[] {
    return this.lineage.outputs
      .filter(({ dataset }) => writes.some(({ key }) => key === dataset.key))
      .flatMap(({ dataset, columns }): FlowLineage[] => {
        const own = columns.flatMap((column) => {
          const steps = column.steps.filter((step) => step.component === name);
          return steps.length > 0 ? { name: column.name, type: column.type ?? '', places: [], steps } : [];
        });
        return own.length > 0 ? [{ name: dataset.name, role: 'written', columns: own, influences: [] }] : [];
      });
  }

  private addColumnLinks(component: ComponentLineage): void {
    for (const to of this.columns.get(component) ?? []) {
      for (const [from, carriesValue] of this.feeders(component, to.column.steps))
        this.columnLinks.push({ from, to, component, carriesValue });
    }
    const influences = new Set(
      this.membersOf(component).flatMap(({ flows }) => flows.flatMap((flow) => flow.influences)),
    );
    for (const influence of influences) {
      if (this.makerOf(influence.step) !== component) continue;
      const feeders = this.feeders(component, [influence.step]);
      if (feeders.size > 0) append(this.clauses, component, influence);
      for (const from of feeders.keys()) this.columnLinks.push({ from, component, carriesValue: false, influence });
    }
  }

  /** A staging table or file carries a value from its writer to the readers that run after it. */
  private addStoredLinks(reader: ComponentLineage): void {
    const isRead = ({ key }: Dataset): boolean => reader.reads.some((each) => each.key === key);
    const writers = this.components.filter((each) => each.writes.some(isRead) && this.runsBefore(each, reader));
    const written = writers
      .flatMap((writer) => this.columns.get(writer) ?? [])
      .filter(({ flow }) => flow.role === 'written');
    const byColumn = groupBy(written, ({ component, flow, column }) => {
      const dataset = component.writes.find(({ name }) => name === flow.name);
      return dataset ? columnKey({ dataset, column: column.name }) : '';
    });
    for (const to of writers.length > 0 ? (this.columns.get(reader) ?? []) : [])
      for (const origin of to.column.steps.flatMap((step) => originsOf(step).origins))
        for (const from of byColumn.get(columnKey(origin)) ?? [])
          this.columnLinks.push({ from, to, component: reader, carriesValue: origin.kind !== undefined });
  }

  /** Whether triggers lead from one component's subjob to the other's, which is another. */
  private runsBefore(earlier: ComponentLineage, later: ComponentLineage): boolean {
    const [first, last] = [this.subjobOf(earlier.name), this.subjobOf(later.name)];
    return first !== last && this.subjobsFrom(first).has(last);
  }

  private subjobOf(component: string): string[] {
    return this.subjobByMember.get(component) ?? [];
  }

  /** A subjob, and those that run after it. */
  private readonly subjobsFrom = oncePerObject((first: string[]): Set<string[]> => {
    const leaving = (subjob: string[]): LinkSummary[] => subjob.flatMap((name) => this.linksFrom.get(name) ?? []);
    // A loop's OnSubjobOk waits for all that it iterates over.
    const loops = new Set([first]);
    for (const subjob of loops)
      for (const { kind, source } of subjob.flatMap((name) => this.linksTo.get(name) ?? []))
        if (kind === 'iterate') loops.add(this.subjobOf(source));
    const afterLoops = [...loops].flatMap(leaving).filter(({ kind }) => kind === 'subjob-ok');
    const reached = new Set([first, ...afterLoops.map(({ target }) => this.subjobOf(target))]);
    for (const subjob of reached) for (const { target } of leaving(subjob)) reached.add(this.subjobOf(target));
    return reached;
  });

  /** The nearest columns of other components behind some steps, each with whether its value arrives. */
  private feeders(component: ComponentLineage, steps: Step[]): Map<CanvasColumn, boolean> {
    const found = new Map<CanvasColumn, boolean>();
    const seen = new Map<Step, boolean>();
    const pending = steps.map((step) => ({ step, carries: true }));
    for (const { step, carries } of pending) {
      if (seen.get(step) === true || seen.get(step) === carries) continue;
      seen.set(step, carries);
      const holders = this.holdersFor(component, step);
      for (const holder of holders) found.set(holder, carries || found.get(holder) === true);
      const next = (use: Use): (typeof pending)[number] => ({
        step: use.step,
        carries: carries && use.kind !== 'conditional',
      });
      if (holders.length === 0) pending.push(...step.uses.map(next));
    }
    return found;
  }

  private holdersFor(component: ComponentLineage, step: Step): CanvasColumn[] {
    const others = (this.holders.get(stepKey(step)) ?? []).filter((holder) => holder.component !== component);
    const links = this.linksTo.get(component.name)?.filter(movesRows) ?? [];
    const feeding = others.filter((holder) => links.some((link) => link.source === holder.component.name));
    const named = feeding.filter((holder) => links.some((link) => link.label === holder.flow.name));
    // A hash or a global variable hands values on without a link.
    const made = others.filter((holder) => holder.component === this.ownerOf(step.component)).slice(0, 1);
    return [named, feeding, made].find((each) => each.length > 0) ?? [];
  }
}

/** A component that is followed twice, as a hash's writer may be, makes each of its steps twice. */
function stepKey({ job, component, label }: Step): string {
  return `${job}\n${component}\n${label}`;
}

const canvasesOf = oncePerObject<JobLineage, Map<string, Canvas>>(() => new Map());

export function canvasOf(lineage: JobLineage, file = lineage.job.file): Canvas {
  const byFile = canvasesOf(lineage);
  if (!byFile.has(file)) byFile.set(file, new Canvas(lineage, file));
  return byFile.get(file) as Canvas;
}
