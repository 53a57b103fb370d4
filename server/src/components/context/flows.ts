import type { Schema } from '../../talend/item';
import type { Gap } from '../../model/gap';
import type { FlowLineage } from '../../model/job-lineage';
import type { Place, PlacedText } from '../../model/place';
import type { Influence, InfluenceKind, Step, Use } from '../../model/step';
import type { Column } from '../../talend/item';
import { combineRows, Flow, rejecting, use, type Field, type Rows } from '../flow';
import { carriesRows, mainSchema, schemaOfLink, type JobLink } from '../graph';
import type { ComponentContext, Handler } from './index';
import type { StepDetails } from './steps';

/** A flow as the editor shows it. */
export interface ShownFlow extends Pick<FlowLineage, 'name' | 'role' | 'place'> {
  flow: Flow;
  /** More elements that stand for its columns, such as a tMap's entries, by column name. */
  places?: Map<string, Place>;
}

/** What a component does to one column: the uses and details of its new step, or undefined to leave it as it is. */
export type ColumnChange = (
  column: Column,
  incoming: Field | undefined,
  schema: Schema,
) => (StepDetails & { uses: Use[] }) | undefined;

/** The handler of a component that changes no column, or that touches no data at all. */
export const passOn: Handler = ({ flows }) => flows.passOn();

/** The rows that enter and leave a component. */
export class ComponentFlows {
  readonly sent = new Map<JobLink, Flow>();
  readonly shown: ShownFlow[] = [];
  private readonly missing = new Map<string, { step: Step }>();

  constructor(private readonly context: ComponentContext) {}

  /** The row links that arrive, in the order in which a tUnite merges them. */
  get inputs(): JobLink[] {
    return this.context.node.incoming.filter(carriesRows).sort((a, b) => a.link.order - b.link.order);
  }

  get outputs(): JobLink[] {
    return this.context.node.outgoing.filter(carriesRows);
  }

  /** A component that is left on the canvas without any link does nothing. */
  get isUnlinked(): boolean {
    return this.context.node.incoming.length + this.context.node.outgoing.length === 0;
  }

  get main(): Flow {
    return this.on(this.inputs.find(({ kind }) => kind === 'main'));
  }

  get lookup(): Flow {
    return this.on(this.inputs.find(({ kind }) => kind === 'lookup'));
  }

  get incoming(): Flow[] {
    return this.inputs.map((link) => this.on(link));
  }

  /** The columns of the component's own schema. */
  get columns(): Column[] {
    return mainSchema(this.context.component)?.columns ?? [];
  }

  on(link: JobLink | undefined): Flow {
    return link ? this.context.walk.flowOf(link) : Flow.EMPTY;
  }

  /**
   * The incoming column that a setting names. A setting can be blank, or keep the name of a column that has since been
   * renamed. What is made from it is then unknown, and no constant.
   */
  named(setting: PlacedText | undefined, flow = this.main): { step: Step } {
    // A lookup's column is stored with its link, as `row2.city`.
    const name = setting?.text.replace(/^\w+\./, '') ?? '';
    const found = flow.field(name) ?? this.missing.get(name);
    if (found) return found;
    const { name: component, steps, report } = this.context;
    const message = name
      ? `The flow into ${component} has no column ${name}.`
      : `${component} does not say which incoming column it works on.`;
    const place = setting?.place;
    const missing = { step: steps.make(name, [], { place, gaps: [report.unknown('missing-column', message, place)] }) };
    this.missing.set(name, missing);
    return missing;
  }

  /** Gives each outgoing row link its flow. `stepOf` is called once for each column of each schema in use. */
  send(
    rows: Rows | ((schema: Schema) => Rows),
    stepOf: (column: Column, label: string, index: number, schema: Schema) => Step,
  ): void {
    const { outputs, context } = this;
    const bySchema = new Map<Schema | undefined, Flow>();
    for (const output of outputs.length > 0 ? outputs : [undefined]) {
      const schema = output ? schemaOfLink(output) : mainSchema(context.component);
      if (schema && !bySchema.has(schema)) {
        const name = output?.link.label ?? context.name;
        const fields = schema.columns.map((column, index): Field => ({
          column,
          step: stepOf(column, `${name}.${column.name}`, index, schema),
        }));
        const flow = new Flow(fields, typeof rows === 'function' ? rows(schema) : rows);
        bySchema.set(schema, flow);
        this.shown.push({ name, role: 'output', flow });
      }
      if (output) this.sent.set(output, bySchema.get(schema) ?? Flow.EMPTY);
    }
  }

  /** Sends the main flow on by column name. A column that nothing fills is null, as a reject's error columns are. */
  passOn(clauses: Influence[] = [], change?: ColumnChange): void {
    const { main, context } = this;
    this.send(rowsAfter([main], clauses), (column, label, _, schema) => {
      const incoming = main.field(column.name);
      const changed = change?.(column, incoming, schema);
      return context.steps.make(label, changed?.uses ?? use(incoming), { place: column.place, ...changed });
    });
  }

  /** Sends on the rows of all these flows, matching their columns by position as tUnite does. */
  passByPosition(flows: Flow[], gaps?: Gap[]): void {
    this.send(combineRows(flows), ({ place }, label, index) => {
      const uses = flows.flatMap((flow) => use(flow.fields[index]));
      return this.context.steps.make(label, uses, { place, gaps });
    });
  }

  /** One clause from settings that name columns of the main flow, such as tSortRow's keys. */
  influenceOf(kind: InfluenceKind, cells: (PlacedText | undefined)[]): Influence[] {
    const { main, context } = this;
    const named = cells.filter((cell) => cell !== undefined);
    const uses = named.flatMap((cell) => use(main.field(cell.text)));
    const expression = named.map((cell) => cell.text).join(', ');
    return context.steps.influence(kind, uses, { place: named[0]?.place, expression });
  }
}

/** What decides each schema's rows, given a component's own clauses. A reject flow takes the rows that fail them. */
export function rowsAfter(flows: Flow[], clauses: Influence[]): (schema: Schema) => Rows {
  return ({ connector }) =>
    combineRows([...flows, { influences: /^(?:REJECT|DUPLICATE)$/.test(connector) ? rejecting(clauses) : clauses }]);
}

export function isErrorColumn(column: Column): boolean {
  return /^error(?:Code|Message|Fields|StackTrace)$/.test(column.name);
}
