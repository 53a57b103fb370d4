import { either } from '../java/choose';
import { keys, type Assignment, type JavaEnvironment, type VariableStore } from '../java/environment';
import { derivedFrom, hole, known, NULL, textOf, valueOfStep, type Value } from '../java/value';
import type { Gap } from '../model/gap';
import { textAt, type Place, type PlacedText } from '../model/place';
import type { NamePart } from '../naming/name-part';
import { isSecretName, redactLiterals } from '../talend/secrets';
import { carry, withCarried } from './carried-values';
import { member } from './dynamic-columns';
import { throughStep, valueOfColumn } from './flow';
import { lookUp, type Node } from './graph';
import { overrideFinder } from './overrides';
import type { Site } from './site';

const RUN_TIME_FIELDS =
  /^(?:pid|rootPid|fatherPid|fatherNode|startTime|endTime|end|errorCode|status|exception|currentComponent|isChildJob|log|resourceMap|globalMap|context|this|System|parent_part_launcher|resuming_\w+|\w+_t[A-Z]\w*_\d+)$/;

/** The job as one component's Java sees it. */
export class ComponentWorld implements JavaEnvironment {
  /** Names such as `input_row` and `Var`, with the rows that they stand for. */
  readonly aliases = new Map<string, string>();
  /** Output rows that the code hands to a method, which may fill them in unseen. */
  readonly escapedRows = new Set<string>();
  /** Its code runs for each row, and so sees what the rest of the flow stored for the row before. */
  runsForEachRow = false;
  private overrider?: { find: JavaEnvironment['override'] };

  constructor(private readonly site: Site) {}

  get override(): JavaEnvironment['override'] {
    return (this.overrider ??= { find: overrideFinder(this.site) }).find;
  }

  rowNamed(name: string): string | undefined {
    return this.aliases.get(name) ?? (lookUp(this.site.node.scope, (scope) => scope.rows.get(name)) && name);
  }

  column(row: string, name: string | undefined, place: Place): Value {
    const { run, node } = this.site;
    const edge = lookUp(node.scope, (scope) => scope.rows.get(row));
    if (edge ? edge.source === node : /^(?:in|out)put_row$/.test(row)) {
      if (name === undefined) this.escapedRows.add(row);
      return NULL;
    }
    if (!edge)
      return this.unknown({
        status: 'unknown',
        reason: 'missing-column',
        message: `${row} has no variable ${name}.`,
        place,
      });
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

  readContext(store: VariableStore, name: string, place: Place): Value {
    return this.current(keys.context(name), this.site.run.variables.read(store, name, place));
  }

  writeContext(store: VariableStore, name: string, value: Value, assignment: Assignment): void {
    const setting = { layer: 'java', place: assignment.place, from: this.site.name } as const;
    const { variables } = this.site.run;
    const code = variables.isSecret(name) ? redactLiterals(assignment.code) : assignment.code;
    variables.assign(store, name, this.record(`context.${name}`, value, { ...assignment, code }), setting);
    carry(this.site, keys.context(name), store.get(keys.context(name)) ?? NULL);
  }

  readGlobal(store: VariableStore, key: string, place: Place): Value {
    const { run, node } = this.site;
    // Inside a joblet, Studio prefixes the names of components and rows, also within keys.
    const stored = lookUp(node.scope, (scope) => store.get(keys.global(scope.prefix + key)));
    if (stored) return this.current(keys.global(key), stored);
    const later = run.foresight?.globals.get(key);
    if (later) return later;
    const owner = this.ownerOfGlobal(key);
    const gap =
      owner &&
      run.findings.gaps.find(
        ({ component, reason }) => component === owner.name && /-component$|^opaque-code$/.test(reason),
      );
    if (gap && !/_(?:NB_LINE|EXIT_|ERROR_MESSAGE)/.test(key)) {
      if (gap.status === 'unknown') return valueOfStep(this.site.step(`globalMap ${key}`, [], { place, gaps: [gap] }));
      return this.unknown({
        ...gap,
        status: 'unknown',
        message: `What ${owner.name} puts into "${key}" is not known.`,
        place,
      });
    }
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

  writeGlobal(store: VariableStore, key: string, value: Value, assignment: Assignment): void {
    // A key that is made from data stands for many entries, so it keeps what the others hold.
    const others = key.includes('*') ? store.get(keys.global(key)) : undefined;
    const recorded = this.record(key, others ? either(value, others) : value, assignment);
    this.setGlobal(key, recorded, store);
    carry(this.site, keys.global(key), recorded);
  }

  setGlobal(key: string, value: Value, store: VariableStore = this.site.run.store): void {
    store.set(keys.global(key), value);
    this.site.run.memory.globals.set(key, value);
  }

  /** Sets globals that hold a path or a part of one, each named after the component, as `tFileCopy_1_…`. */
  publishPaths(paths: Record<string, NamePart>): void {
    for (const [key, { pieces }] of Object.entries(paths))
      this.setGlobal(`${this.site.name}_${key}`, { pieces, uses: [] });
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

  member({ uses: [whole, another] }: Value, name: Value): Value | undefined {
    const text = name.type ? undefined : textOf(name);
    if (!text || whole?.kind !== 'identity' || another) return undefined;
    return hole('runtime', member(this.site, whole.step, text));
  }

  routine(className: string): PlacedText | undefined {
    const source = this.site.run.host.routine(className);
    return source && textAt(source.text, { file: source.file, start: 0, end: 0 });
  }

  private current(key: string, stored: Value): Value {
    return this.runsForEachRow ? withCarried(this.site, key, stored) : stored;
  }

  private ownerOfGlobal(key: string): Node | undefined {
    return [...key.matchAll(/_\d+(?=_)/g)]
      .map((found) => this.site.find(key.slice(0, found.index + found[0].length)))
      .findLast(Boolean);
  }
}
