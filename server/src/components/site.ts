import { evaluate } from '../java/evaluator';
import { hole, known, render, withoutFileText, type Hole, type Piece, type Value } from '../java/value';
import { compact } from '../model/collections';
import type { Dataset, DatasetColumn } from '../model/dataset';
import type { Gap, GapReason } from '../model/gap';
import type { Place, PlacedText } from '../model/place';
import type { Problem } from '../model/problem';
import type { Influence, InfluenceKind, Step, Use } from '../model/step';
import type { Connection } from '../naming/connection';
import type { NamePart } from '../naming/name-part';
import type { NamingContext } from '../naming/namer';
import type { NamingRules } from '../naming/rules';
import { statedBeside, type StatedValue } from '../naming/stated-names';
import type { Column, Component, Schema } from '../talend/item';
import { isSecretName, redact, redactLiterals } from '../talend/secrets';
import { componentSettings, type Settings } from '../talend/settings';
import type { Write } from './access';
import { combineRows, Flow, literalRows, type Field, type Rows } from './flow';
import { carriesRows, lookUp, mainSchema, schemaOfEdge, type Edge, type Node } from './graph';
import { ComponentWorld } from './java-world';
import type { JobRun } from './run';

export type Handler = (site: Site) => void;

/** A flow as the editor shows it. */
export interface ShownFlow {
  name: string;
  role: 'input' | 'variables' | 'output' | 'written';
  place?: Place;
  flow: Flow;
  /** More elements that stand for its columns, by column name. */
  places?: Map<string, Place>;
}

export interface StepDetails {
  place?: Place;
  /** As written. Secrets are removed from it here. */
  expression?: string;
  source?: Step['source'];
  gaps?: Gap[];
  members?: Step['members'];
}

/** One component at one point of a job's walk: its handler reads from this and reports to it. */
export class Site implements NamingContext {
  readonly component: Component;
  readonly settings: Settings;
  readonly world: ComponentWorld;
  readonly published = new Map<Edge, Flow>();
  readonly shown: ShownFlow[] = [];
  readonly queries: { text: string; dialect: string; place: Place }[] = [];
  /** Set by a component that iterates: the globals of each round, and what decides the rounds. */
  iteration?: { rounds: Map<string, Value>[]; influences: Influence[] };
  connection?: Connection;
  /** For a connection component: what statements run on it have made current. */
  current?: Connection['current'];
  /** For a connection component: what statements run on it have left in variables. */
  sqlVariables?: Map<string, Hole>;
  /** For a connection component: the name under which child jobs share it. */
  sharedName?: string;
  usesConnection?: string;
  /** Its connection component is missing, and the settings that it stores itself are leftovers. */
  hasLostConnection = false;
  private readonly parts = new Map<string, NamePart>();

  constructor(
    readonly run: JobRun,
    readonly node: Node,
  ) {
    this.component = node.component;
    this.settings = componentSettings(node.component.settings);
    this.world = new ComponentWorld(this);
  }

  get name(): string {
    return this.node.name;
  }

  get project(): string {
    return this.run.job.project;
  }

  get job(): string {
    return this.run.job.name;
  }

  get context(): string {
    return this.run.variables.context.name;
  }

  readonly namingRules = (namespace: string): NamingRules | undefined => this.run.host.namingRules(namespace);

  statedFor(variable: string, kind: 'server' | 'folder'): StatedValue | undefined {
    const { variables, store } = this.run;
    const stating = statedBeside(variable, kind, variables);
    if (!stating) return undefined;
    const { pieces, setting } = variables.read(store, stating.name, this.component.place);
    return { ...stating, pieces, place: setting?.place ?? this.component.place };
  }

  /** Row links that arrive, in the order in which a tUnite merges them. */
  get inputs(): Edge[] {
    return this.node.incoming.filter(carriesRows).sort((a, b) => a.link.order - b.link.order);
  }

  get outputs(): Edge[] {
    return this.node.outgoing.filter(carriesRows);
  }

  get main(): Flow {
    const edge = this.inputs.find((each) => each.kind === 'main');
    return edge ? this.run.flowOf(edge) : Flow.EMPTY;
  }

  get lookup(): Flow {
    const edge = this.inputs.find((each) => each.kind === 'lookup');
    return edge ? this.run.flowOf(edge) : Flow.EMPTY;
  }

  get columns(): Column[] {
    return mainSchema(this.component)?.columns ?? [];
  }

  /** Another component of the job, by the name that this one knows it by. */
  find(name: string): Node | undefined {
    return lookUp(this.node.scope, (scope) => this.run.graph.nodes.get(scope.prefix + name));
  }

  evaluate(code: PlacedText | undefined): Value {
    return code?.text.trim() ? evaluate(code, this.run.store, this.world) : known('');
  }

  /** The first of these settings that the component has, as a part of an address. */
  part(...names: string[]): NamePart {
    const name = names.find((each) => this.settings.has(each)) ?? '';
    const part = this.parts.get(name) ?? this.partOf(this.settings.text(name));
    this.parts.set(name, part);
    return part;
  }

  partOf(code: PlacedText | undefined): NamePart {
    const value = withoutFileText(this.evaluate(code));
    // A variable that is null here gets its value on some path that was not followed.
    const pieces = value.type !== 'null' ? value.pieces : code?.text.trim() === 'null' ? [] : hole('runtime').pieces;
    return {
      pieces,
      place: code?.place ?? this.component.place,
      component: this.name,
    };
  }

  step(label: string, uses: Use[], details: StepDetails = {}): Step {
    const { place = this.component.place, source, gaps } = details;
    const code = details.expression?.trim();
    const expression = code ? shownExpression(label, code) : undefined;
    const step: Step = {
      component: this.name,
      job: this.job,
      label,
      place,
      uses: compact(uses),
      expression,
      source,
      gaps,
    };
    const unchanged = uses.length === 1 && uses[0]?.kind === 'identity' ? uses[0].step : undefined;
    const members = details.members ?? unchanged?.members;
    if (members) step.members = members;
    const literals = unchanged && literalRows.get(unchanged);
    if (literals) literalRows.set(step, literals);
    return step;
  }

  influence(kind: InfluenceKind, uses: Use[], details: StepDetails = {}): Influence[] {
    return uses.length > 0 || details.gaps?.length ? [{ kind, step: this.step(kind, uses, details) }] : [];
  }

  /** Gives each outgoing row link its columns. `build` is called once for each schema in use. */
  produce(
    rows: Rows | ((schema: Schema) => Rows),
    build: (column: Column, label: string, index: number, schema: Schema) => Step,
  ): void {
    const { outputs } = this;
    const flows = new Map<Schema | undefined, Flow>([[undefined, Flow.EMPTY]]);
    for (const edge of outputs.length > 0 ? outputs : [undefined]) {
      const schema = edge ? schemaOfEdge(edge) : mainSchema(this.component);
      if (schema && !flows.has(schema)) {
        const name = edge?.link.label ?? this.name;
        const fields = schema.columns.map((column, index): Field => ({
          column,
          step: build(column, `${name}.${column.name}`, index, schema),
        }));
        const flow = new Flow(fields, typeof rows === 'function' ? rows(schema) : rows);
        flows.set(schema, flow);
        this.shown.push({ name, role: 'output', flow });
      }
      if (edge) this.published.set(edge, flows.get(schema) ?? Flow.EMPTY);
    }
  }

  read(dataset: Dataset, columns: DatasetColumn[] = []): void {
    if (!this.run.temporaryTables.has(dataset.key))
      this.run.findings.reads.push({ dataset, component: this.name, columns });
  }

  write(dataset: Dataset, details: Partial<Omit<Write, 'dataset' | 'component'>>): void {
    const rows = combineRows([details, { influences: this.run.iterationInfluences }]);
    const write = {
      dataset,
      component: this.name,
      columns: details.columns ?? [],
      lifecycle: details.lifecycle,
      ...rows,
    };
    (this.run.temporaryTables.get(dataset.key) ?? this.run.findings.writes).push(write);
  }

  showQuery(pieces: Piece[], dialect: string, place: Place): void {
    this.queries.push({ text: redact(render(pieces)).trim(), dialect, place });
  }

  gap(status: Gap['status'], reason: GapReason, message: string, place: Place = this.component.place): Gap {
    const gap = { status, reason, message: redact(message), component: this.name, place };
    this.run.findings.gaps.push(gap);
    return gap;
  }

  report(problem: Problem): void {
    this.run.findings.problems.push(problem);
  }

  dependOn(uses: Use[]): void {
    for (const { step } of uses) this.run.findings.dependencies.add(step);
  }
}

function shownExpression(label: string, expression: string): string {
  if (/^[\w.]+$/.test(expression) && !/^\d/.test(expression)) return expression;
  return isSecretName(label.slice(label.lastIndexOf('.') + 1)) ? redactLiterals(expression) : redact(expression);
}
