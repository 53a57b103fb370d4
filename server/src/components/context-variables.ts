import { keys, type VariableStore } from '../java/environment';
import { hole, withoutFileText, type Value, type ValueSetting, type VariableOrigin } from '../java/value';
import type { JobIdentity } from '../model/job-lineage';
import type { Place } from '../model/place';
import { findContext, type Context, type ContextVariable } from '../talend/item';
import { isSecretName } from '../talend/secrets';
import type { AnalysisHost, SecretRules } from './host';
import type { Invocation } from './invocation';

/** A job's context variables. Their values are kept in the store, so that they can differ between branches. */
export class ContextVariables {
  /** The values that each variable had when it was read. */
  readonly reads = new Map<string, Set<Value>>();
  readonly declared: Map<string, ContextVariable>;
  /** The variables that the configuration gives a value, whether or not the job declares them. */
  readonly manual = new Set<string>();
  private readonly secrets: SecretRules;
  private readonly undefinedOnes = new Map<string, Value>();

  constructor(
    readonly context: Context,
    private readonly host: AnalysisHost,
  ) {
    this.secrets = host.secrets();
    this.declared = new Map(context.variables.map((variable) => [variable.name, variable]));
  }

  /** Sets the values that hold from the job's start: the stored ones, then the caller's, then the configuration's. */
  initialise(store: VariableStore, job: JobIdentity, invocation: Invocation | undefined): void {
    for (const variable of this.declared.values()) {
      const passed = this.isSecret(variable.name) ? undefined : invocation?.values.get(variable.name);
      store.set(keys.context(variable.name), passed ?? this.stored(variable));
    }
    for (const { name, value, layer, place } of this.host.manualValues(job.name, this.context.name)) {
      // A blank in the configuration is no missing value: it is how users say that a prefix really is empty.
      store.set(
        keys.context(name),
        this.fromText(name, value, { layer, place }, { name, place }, { isBlankMeant: true }),
      );
      this.manual.add(name);
    }
  }

  read(store: VariableStore, name: string, place: Place): Value {
    const value = store.get(keys.context(name));
    if (value) {
      this.reads.set(name, (this.reads.get(name) ?? new Set<Value>()).add(value));
      return value;
    }
    const missing = this.undefinedOnes.get(name) ?? hole('undefined', [], { name, place });
    this.undefinedOnes.set(name, missing);
    return missing;
  }

  /** Follows `context.name = …`. The configuration's values win over whatever the job assigns. */
  assign(store: VariableStore, name: string, value: Value, setting: ValueSetting): void {
    if (!this.manual.has(name)) store.set(keys.context(name), this.asValueOf(name, value, setting));
  }

  /** Takes a line of a context file. As in Talend, a key that the job does not declare is ignored. */
  load(store: VariableStore, name: string, text: string, setting: ValueSetting): void {
    if (!this.declared.has(name) || this.manual.has(name)) return;
    store.set(
      keys.context(name),
      this.fromText(name, text, setting, { name, place: setting.place, whereEmpty: 'in this context file' }),
    );
  }

  /** Labels a computed value as that of a context variable, of this job or of a child. */
  asValueOf(name: string, value: Value, setting: ValueSetting): Value {
    const variable = { name, place: setting.place };
    if (this.isSecret(name)) return { ...hole('secret', value.uses, variable), setting };
    const plain = withoutFileText(value);
    const pieces = plain.pieces.map((piece) =>
      piece.kind === 'hole' && !piece.variable ? { ...piece, variable } : piece,
    );
    return { ...plain, pieces, setting };
  }

  private stored(variable: ContextVariable): Value {
    const { name, value, valuePlace: place } = variable;
    const origin = value || variable.isSecret ? { name, place } : this.originOfEmpty(variable);
    return this.fromText(name, value, { layer: 'job', place }, origin);
  }

  /** Many jobs copy one empty variable from a context group, so the problem points at the group. */
  private originOfEmpty({ name, groupId, valuePlace: place }: ContextVariable): VariableOrigin {
    const found = groupId === undefined ? undefined : this.host.contextGroup(groupId);
    const context = found && findContext(found.group.contexts, this.context.name);
    const original = context?.variables.find((variable) => variable.name === name);
    const where = `in context ${this.context.name}`;
    if (!found || !original) return { name, place, whereEmpty: where };
    if (!original.value) return { name, place: original.valuePlace, whereEmpty: `${where} of the group ${found.name}` };
    const whereEmpty = `${where} of this job (the value in the group ${found.name} was not propagated to it)`;
    return { name, place, whereEmpty };
  }

  private fromText(
    name: string,
    text: string,
    setting: ValueSetting,
    variable: VariableOrigin,
    { isBlankMeant = false } = {},
  ): Value {
    if (this.isSecret(name)) return { ...hole('secret', [], variable), setting };
    if (!text) return { ...(isBlankMeant ? { pieces: [], uses: [] } : hole('empty', [], variable)), setting };
    const declared = this.declared.get(name)?.type ?? '';
    const isNumber = /^(?:Integer|Long|Short|Float|Double)$/.test(declared);
    const type = declared === 'Boolean' ? 'boolean' : isNumber ? 'number' : undefined;
    return {
      pieces: [{ kind: 'text', text: type === 'boolean' ? text.toLowerCase() : text, variable }],
      uses: [],
      type,
      setting,
    };
  }

  isSecret(name: string): boolean {
    return (this.declared.get(name)?.isSecret ?? isSecretName(name)) || this.secrets.isSecretVariable(name);
  }
}
