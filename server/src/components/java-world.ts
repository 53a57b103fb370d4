import { keys, type Store } from '../java/store';
import { derivedFrom, hole, known, NULL, portable, valueOfStep, type Value } from '../java/value';
import type { Assignment, JavaWorld } from '../java/world';
import type { Gap } from '../provenance/gap';
import { textAt, type Place, type PlacedText } from '../talend/place';
import { isSecretName, redactLiterals } from '../talend/secrets';
import { throughStep, valueOfColumn } from './flow';
import { lookUp, type Node } from './graph';
import type { Site } from './site';

const RUN_TIME_FIELDS =
  /^(?:pid|rootPid|fatherPid|fatherNode|startTime|endTime|end|errorCode|status|exception|currentComponent|isChildJob|log|resourceMap|globalMap|context|this|System|parent_part_launcher|resuming_\w+|\w+_t[A-Z]\w*_\d+)$/;

/** The job as one component's Java sees it. */
export class ComponentWorld implements JavaWorld {
  /** Names such as `input_row` and `Var`, with the rows that they stand for. */
  readonly aliases = new Map<string, string>();
  /** Output rows that the code hands to a method, which may fill them in unseen. */
  readonly escapedRows = new Set<string>();
  private overrider?: { find: JavaWorld['override'] };

  constructor(private readonly site: Site) {}

  get override(): JavaWorld['override'] {
    return (this.overrider ??= { find: overrideFinder(this.site) }).find;
  }

  rowNamed(name: string): string | undefined {
    return this.aliases.get(name) ?? (lookUp(this.site.node.scope, (scope) => scope.rows.get(name)) && name);
  }

  column(row: string, name: string | undefined, place: Place): Value {
    const { run, node } = this.site;
    const edge = lookUp(node.scope, (scope) => scope.rows.get(row));
    if (!edge || edge.source === node) {
      if (name === undefined) this.escapedRows.add(row);
      return NULL;
    }
    const flow = edge.target === node ? run.flowOf(edge) : run.publishedFlow(edge);
    if (flow && name === undefined) return derivedFrom(flow.fields.map(({ step }) => valueOfStep(step)));
    const field = flow?.field(name ?? '');
    if (field) return valueOfColumn(field.step);
    const message = flow ? `The flow ${row} has no column ${name}.` : `The flow ${row} is read before it has rows.`;
    return this.unknown({ status: 'unknown', reason: 'missing-column', message, place });
  }

  jobField(name: string): Value | undefined {
    const { job, variables } = this.site.run;
    if (name === 'jobName') return known(job.name);
    if (name === 'projectName') return known(job.project);
    if (name === 'jobVersion') return known(job.version);
    if (name === 'contextStr') return known(variables.context.name);
    return RUN_TIME_FIELDS.test(name) ? hole('runtime') : undefined;
  }

  readContext(store: Store, name: string, place: Place): Value {
    return this.site.run.variables.read(store, name, place);
  }

  writeContext(store: Store, name: string, value: Value, assignment: Assignment): void {
    const setting = { layer: 'java', place: assignment.place, from: this.site.name } as const;
    const { variables } = this.site.run;
    const code = variables.isSecret(name) ? redactLiterals(assignment.code) : assignment.code;
    variables.assign(store, name, this.record(`context.${name}`, value, { ...assignment, code }), setting);
  }

  readGlobal(store: Store, key: string, place: Place): Value {
    const { run, node } = this.site;
    // Inside a joblet, Studio prefixes the names of components and rows, also within keys.
    const stored = lookUp(node.scope, (scope) => store.get(keys.global(scope.prefix + key)));
    const value = stored ?? run.foresight?.globals.get(key);
    if (value) return value;
    const owner = this.ownerOfGlobal(key);
    const gap =
      owner && run.findings.gaps.find((each) => each.component === owner.name && each.reason.endsWith('-component'));
    if (gap && !/_NB_LINE/.test(key))
      return valueOfStep(this.site.step(`globalMap ${key}`, [], { place, gaps: [gap] }));
    run.memory.missed.add(key);
    // Counts, error messages and the like, which components and the generated job set themselves.
    if (owner || /^(?:t[A-Z]\w*_\d+|talend[A-Z][a-z]+_[A-Z]+|Implicit_Context|conn)_/.test(key)) return hole('runtime');
    run.memory.hasUnsetGlobal = true;
    if (!run.foresight) return hole('runtime');
    return this.unknown({
      status: 'unknown',
      reason: 'unset-global',
      message: `Nothing in the job sets "${key}" in globalMap.`,
      place,
    });
  }

  writeGlobal(store: Store, key: string, value: Value, assignment: Assignment): void {
    this.setGlobal(key, this.record(key, value, assignment), store);
  }

  setGlobal(key: string, value: Value, store: Store = this.site.run.store): void {
    store.set(keys.global(key), value);
    this.site.run.memory.globals.set(key, value);
  }

  record(label: string, value: Value, { place, code }: Assignment): Value {
    const step = this.site.step(label, value.uses, { place, expression: code });
    const isSecret = isSecretName(label.slice(label.lastIndexOf('.') + 1));
    return throughStep(isSecret ? hole('secret') : value, step);
  }

  unknown({ status, reason, message, place }: Omit<Gap, 'component'>): Value {
    return valueOfStep(
      this.site.step('unknown value', [], { place, gaps: [this.site.gap(status, reason, message, place)] }),
    );
  }

  noteOwnAccess(place: Place): void {
    this.site.gap(
      'unknown',
      'opaque-code',
      'Java code uses a file or a connection by itself; what it reads or writes there is not known.',
      place,
    );
  }

  routine(className: string): PlacedText | undefined {
    const source = this.site.run.host.routine(className);
    return source && textAt(source.text, { file: source.file, start: 0, end: 0 });
  }

  private ownerOfGlobal(key: string): Node | undefined {
    return [...key.matchAll(/_\d+(?=_)/g)]
      .map((found) => this.site.find(key.slice(0, found.index + found[0].length)))
      .findLast(Boolean);
  }
}

/** Remembers a column's text if the job spells it out. */
export function spelledOut(value: Value): Value | undefined {
  return value.type !== 'null' && value.pieces.some((piece) => piece.kind === 'text' || piece.reason === 'empty')
    ? portable(value)
    : undefined;
}

function overrideFinder({ run, name, component }: Site): JavaWorld['override'] {
  const overrides = run.host
    .overrides(run.job.name)
    .filter((each) => ['', name, component.name].includes(each.component));
  if (overrides.length === 0) return undefined;
  const byExpression = new Map(overrides.map((each) => [comparable(each.expression), each]));
  return (expression) => {
    const found = byExpression.get(comparable(expression));
    if (found) run.findings.usedOverrides.add(found.place);
    return found && textAt(found.replacement, found.place);
  };
}

/** Without white space outside literals, and without the parentheses that Studio puts around a cast. */
function comparable(code: string): string {
  const compact = code.replace(/("(?:[^"\\]|\\.)*")|\s+/g, '$1').replace(/;$/, '');
  return /^\(\(\w+\)[^]*\)$/.test(compact) ? compact.slice(1, -1) : compact;
}
