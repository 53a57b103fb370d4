import { either } from '../../java/choose';
import { keys, type Assignment, type JavaEnvironment, type VariableStore } from '../../java/environment';
import { evaluate } from '../../java/evaluator';
import type { Database } from '../../java/jdbc-objects';
import { derivedFrom, hole, known, NULL, readsData, textOf, valueOfStep, type Value } from '../../java/value';
import type { Gap } from '../../model/gap';
import { startOf, textAt, type Place, type PlacedText } from '../../model/place';
import type { Use } from '../../model/step';
import { fitOfName } from '../../naming/masks';
import type { NamePart } from '../../naming/name-part';
import { redactLiterals } from '../../talend/secrets';
import { databaseAtUrl, databaseOfComponent, runDescribed } from '../database/jdbc';
import { throughStep } from '../flow';
import { lookUp, type JobNode } from '../graph';
import { BUFFER } from '../job-walk';
import type { ComponentContext } from './index';

/** Fields and variables of every generated job class. */
const RUN_TIME_FIELDS = new Set(
  `pid rootPid fatherPid fatherNode startTime endTime end errorCode status exception currentComponent cLabel isChildJob
  currentVirtualComponent log log4jLevel resourceMap globalMap context this System parent_part_launcher resumeUtil
  resuming_logs_dir_path resuming_checkpoint_path resumeEntryMethodName globalResumeTicket resumeIt start_Hash end_Hash
  ok_Hash runStat runTrace portStats portTraces clientHost defaultClientHost watch execStat threadId iterateId utf8Charset
  defaultCharset isDefaultContext context_param defaultProps parentContextMap errorMessagePS baos talendDataSources
  reportTime threadLocal runningThreadCount msg`.split(/\s+/),
);
/** The variables that a component generates end in its name. Those that hold its rows are no constants. */
const GENERATED_VARIABLE = /_t[A-Z]\w*_\d+$/;
const HOLDS_ROWS =
  /^(?:rs|rsmd|fid|csvReader|row|rows|tHash\w*|hash|list|map|doc|result\w*|response\w*|values?|fields?|record\w*)_/;

/** The job as one component's Java sees it. */
export class ComponentJava implements JavaEnvironment {
  /** Names such as `input_row` and `Var`, with the rows that they stand for. */
  readonly aliases = new Map<string, string>();
  /** Output rows that the code hands to a method, which may fill them: `Util.fill(output_row);`. */
  readonly escapedRows = new Set<string>();
  /** By the name of a lookup: the conditions of every value that is taken from it. */
  readonly lookupKeys = new Map<string, Use[]>();
  /** Whether its code runs for each row, and so sees what later components stored for the previous row. */
  runsForEachRow = false;
  private overrider?: { find: JavaEnvironment['override'] };

  constructor(private readonly context: ComponentContext) {}

  evaluate(code: PlacedText | undefined): Value {
    return code?.text.trim() ? evaluate(code, this.context.walk.store, this) : known('');
  }

  get override(): JavaEnvironment['override'] {
    return (this.overrider ??= { find: overrideFinder(this.context) }).find;
  }

  rowNamed(name: string): string | undefined {
    const { scope, outgoing } = this.context.node;
    // A tMap fills its output `out1` under the name `out1_tmp`.
    const output = name.endsWith('_tmp') ? outgoing.find(({ link }) => `${link.label}_tmp` === name) : undefined;
    return this.aliases.get(name) ?? (lookUp(scope, ({ rows }) => rows.get(name)) ? name : output?.link.label);
  }

  column(row: string, name: string | undefined, place: Place): Value {
    const { walk, node } = this.context;
    const edge = lookUp(node.scope, (scope) => scope.rows.get(row));
    if (edge ? edge.source === node : /^(?:in|out)put_row$/.test(row)) {
      if (name === undefined) this.escapedRows.add(row);
      return NULL;
    }
    if (!edge) return this.missingColumn(`${row} has no variable ${name}.`, place);
    const flow = edge.target === node ? walk.flowOf(edge) : walk.sentFlow(edge);
    if (flow && name === undefined) return derivedFrom(flow.fields.map(({ step }) => valueOfStep(step)));
    const field = flow?.field(name ?? '');
    if (field) {
      const [value, conditions = []] = [this.context.steps.valueOf(field.step), this.lookupKeys.get(row)];
      return conditions.length > 0 ? { ...value, uses: [...value.uses, ...conditions] } : value;
    }
    const message = flow ? `The flow ${row} has no column ${name}.` : `The flow ${row} is read before it has rows.`;
    return this.missingColumn(message, place);
  }

  jobField(name: string): Value | undefined {
    const { job, variables } = this.context.walk;
    if (name === 'jobName') return known(job.name);
    if (name === 'projectName') return known(job.project);
    if (name === 'jobVersion') return known(job.version);
    if (name === 'contextStr') return known(variables.context.name);
    if (name === 'globalBuffer') return this.bufferedRows();
    const isGenerated = GENERATED_VARIABLE.test(name) && !HOLDS_ROWS.test(name);
    return isGenerated || RUN_TIME_FIELDS.has(name) ? hole('runtime') : undefined;
  }

  readContext(store: VariableStore, name: string, place: Place): Value {
    return this.withPreviousRow(keys.context(name), this.context.walk.variables.read(store, name, place));
  }

  writeContext(store: VariableStore, name: string, value: Value, assignment: Assignment): void {
    const setting = { layer: 'java', place: assignment.place, from: this.context.name } as const;
    const { variables } = this.context.walk;
    const code = variables.isSecret(name) ? redactLiterals(assignment.code) : assignment.code;
    variables.assign(store, name, this.record(`context.${name}`, value, { ...assignment, code }), setting);
    this.noteForNextRow(keys.context(name), store.get(keys.context(name)) ?? NULL);
  }

  readGlobal(store: VariableStore, key: string, place: Place): Value {
    const { walk, node } = this.context;
    // Inside a joblet, Studio prefixes the names of components and rows, also within keys.
    const stored = lookUp(node.scope, (scope) => store.get(keys.global(scope.prefix + key)));
    if (stored) return this.withPreviousRow(keys.global(key), stored);
    const later = walk.firstPass?.globals.get(key);
    if (later) return later;
    const owner = this.ownerOfGlobal(key);
    const gap =
      owner &&
      walk.findings.gaps.find(
        ({ component, reason }) => component === owner.name && /-component$|^opaque-code$/.test(reason),
      );
    if (gap && !/_(?:NB_LINE|EXIT_|ERROR_MESSAGE)/.test(key)) {
      if (gap.status === 'unknown')
        return valueOfStep(this.context.steps.make(`globalMap ${key}`, [], { place, gaps: [gap] }));
      const message = `What ${owner.name} puts into "${key}" is not known.`;
      return this.unknown({ ...gap, status: 'unknown', message, place });
    }
    walk.memory.readTooEarly.add(key);
    // Components and the generated job set some keys themselves, such as `tFileInputDelimited_1_NB_LINE`.
    if (owner || /^(?:t[A-Z]\w*_\d+|talend[A-Z][a-z]+_[A-Z]+|Implicit_Context|conn)_/.test(key)) return hole('runtime');
    walk.memory.hasUnsetGlobal = true;
    if (!walk.firstPass) return hole('runtime');
    // `globalMap.put(row1.key, row1.value)` can set any key.
    const computed = [...walk.firstPass.globals].filter(([each]) => each.includes('*') && fitOfName(each, key));
    if (computed.length > 0) {
      const guess = `"${key}" is assumed to be among the globalMap keys that the job computes at run time.`;
      const gaps = [this.context.report.assumed('unset-global', guess, place)];
      const uses = computed.flatMap(([, value]) => value.uses);
      return valueOfStep(this.context.steps.make(`globalMap ${key}`, uses, { place, gaps }));
    }
    const message = `Nothing in the job sets "${key}" in globalMap.`;
    return this.unknown({ status: 'unknown', reason: 'unset-global', message, place });
  }

  writeGlobal(store: VariableStore, key: string, value: Value, assignment: Assignment): void {
    // A key such as `"total_" + row1.id` stands for many entries, so a write adds to what they hold.
    const others = key.includes('*') ? store.get(keys.global(key)) : undefined;
    const recorded = this.record(key, others ? either(value, others) : value, assignment);
    this.setGlobal(key, recorded, store);
    this.noteForNextRow(keys.global(key), recorded);
  }

  setGlobal(key: string, value: Value, store: VariableStore = this.context.walk.store): void {
    store.set(keys.global(key), value);
    this.context.walk.memory.globals.set(key, value);
  }

  /** Sets the `globalMap` entries in which a component publishes paths, such as `tFileCopy_1_DESTINATION_FILEPATH`. */
  publishPaths(paths: Record<string, NamePart>): void {
    for (const [key, { pieces }] of Object.entries(paths))
      this.setGlobal(`${this.context.name}_${key}`, { pieces, uses: [] });
  }

  record(label: string, value: Value, { place, code }: Assignment): Value {
    const step = this.context.steps.make(label, value.uses, { place, expression: code });
    const isSecret = this.context.walk.variables.isSecret(label.slice(label.lastIndexOf('.') + 1));
    const recorded = throughStep(isSecret ? hole('secret') : value, step);
    return value.jdbc ? { ...recorded, jdbc: value.jdbc } : recorded;
  }

  unknown({ status, reason, message, place }: Omit<Gap, 'component'>): Value {
    const gaps = [this.context.report.gap(status, reason, message, place)];
    return valueOfStep(this.context.steps.make('unknown value', [], { place, gaps }));
  }

  show(medium: 'console' | 'log', values: Value[], place: Place): void {
    const steps = values.flatMap(({ uses }) => uses.flatMap(({ step, kind }) => (kind === 'conditional' ? [] : step)));
    this.context.messages.push({ medium, place, steps });
  }

  member({ uses: [whole, another] }: Value, name: Value): Value | undefined {
    const text = name.type ? undefined : textOf(name);
    if (!text || whole?.kind !== 'identity' || another) return undefined;
    return hole('runtime', this.context.datasets.pickColumn(whole.step, text));
  }

  routine(className: string): PlacedText | undefined {
    const source = this.context.walk.host.routine(className);
    if (!source) return undefined;
    const { file, text } = source;
    return { text, place: startOf(file), placeOf: (start, end) => ({ file, start, end }) };
  }

  isRoutine(className: string): boolean {
    const { item, host } = this.context.walk;
    return item.routines.includes(className) || host.routine(className) !== undefined;
  }

  reportMissingRoutine(className: string, place: Place): void {
    const { walk, report } = this.context;
    report.problem({
      code: 'missing-routine',
      message: `The routine ${className} is not in the project, so what it reads and writes is not known. Add it to the workspace, or describe its methods under routines in talend-lineage.yaml.`,
      place,
      cause: `${walk.job.projectRoot} ${className}`,
      related: [{ message: `Called in ${walk.job.name}`, place }],
    });
  }

  describedCall(method: string, values: Value[], place: Place): Value | undefined {
    const description = this.context.walk.host.describedRoutine(method);
    return description && runDescribed(this.context, description, values, place);
  }

  databaseUnder(key: string): Database | undefined {
    return databaseOfComponent(this.context, key.replace(/^conn_/, ''));
  }

  databaseAt(url: Value, user: Value | undefined, place: Place): Database | undefined {
    return databaseAtUrl(this.context, url, user, place);
  }

  withdraw({ uses }: Value): void {
    const { gaps } = this.context.walk.findings;
    const at = gaps.findIndex((gap) => uses[0]?.step.gaps?.includes(gap));
    if (at >= 0) gaps.splice(at, 1);
  }

  /** `globalBuffer` holds the rows that tBufferOutput has received. */
  private bufferedRows(): Value {
    const { memory, firstPass } = this.context.walk;
    const flows = memory.bufferedRows.get(BUFFER) ?? firstPass?.bufferedRows.get(BUFFER);
    if (!flows) memory.readTooEarly.add(BUFFER);
    return derivedFrom(flows?.flatMap(({ fields }) => fields.map(({ step }) => valueOfStep(step))) ?? []);
  }

  private missingColumn(message: string, place: Place): Value {
    return this.unknown({ status: 'unknown', reason: 'missing-column', message, place });
  }

  /**
   * A flow runs row by row, so a tMap that reads `globalMap.get("last")` sees what a tJavaRow further on stored for the
   * previous row. The first pass notes the read and then that value, and the second pass adds the value here.
   */
  private withPreviousRow(key: string, stored: Value): Value {
    if (!this.runsForEachRow) return stored;
    const { memory, firstPass } = this.context.walk;
    const id = this.keyInFlow(key);
    if (memory.assignedInFlow.has(id)) return stored;
    memory.readTooEarly.add(id);
    const previous = firstPass?.globals.get(id);
    return previous ? either(stored, previous) : stored;
  }

  private noteForNextRow(key: string, value: Value): void {
    const { memory } = this.context.walk;
    const id = this.keyInFlow(key);
    memory.assignedInFlow.add(id);
    if (memory.readTooEarly.has(id) && readsData(value))
      memory.globals.set(id, either(memory.globals.get(id) ?? value, value));
  }

  /** A variable's key, qualified with the first component of this flow. */
  private keyInFlow(key: string): string {
    let first = this.context.node;
    const upstream = new Set([first]);
    for (first of upstream) upstream.add(first.incoming.find(({ kind }) => kind === 'main')?.source ?? first);
    return `${first.name}\n${key}`;
  }

  /** The component that a key such as `tFileList_1_CURRENT_FILE` is named after. */
  private ownerOfGlobal(key: string): JobNode | undefined {
    return [...key.matchAll(/_\d+(?=_)/g)]
      .map((found) => this.context.find(key.slice(0, found.index + found[0].length)))
      .findLast(Boolean);
  }
}

/** Finds the user's replacement for an expression of this component. Undefined if there is none to find. */
function overrideFinder({ walk, name, component }: ComponentContext): JavaEnvironment['override'] {
  const overrides = walk.host
    .overrides(walk.job.name)
    .filter((each) => ['', name, component.name].includes(each.component));
  if (overrides.length === 0) return undefined;
  const byExpression = new Map(overrides.map((each) => [comparable(each.expression), each]));
  return (expression) => {
    const found = byExpression.get(comparable(expression));
    if (found) walk.findings.usedOverrides.add(found.place);
    return found && textAt(found.replacement, found.place);
  };
}

/** Makes two spellings of an expression equal: it drops white space, and the outer parentheses of `((String) x)`. */
function comparable(code: string): string {
  const compact = code.replace(/("(?:[^"\\]|\\.)*")|\s+/g, '$1').replace(/;$/, '');
  return /^\(\(\w+\)[^]*\)$/.test(compact) ? compact.slice(1, -1) : compact;
}
