import { keys } from '../../java/environment';
import { textOf, type Value } from '../../java/value';
import type { JobIdentity } from '../../model/job-lineage';
import { childrenNamedBy } from '../../talend/scan-item';
import { cloneOrderOf } from '../clone-order';
import type { ComponentContext } from '../context/index';
import type { ComponentSettings } from '../context/settings';
import type { JobReference } from '../host';
import type { Invocation } from '../invocation';
import { passOnWithGaps } from '../unknown';

/** Records a tRunJob's call. The child is analysed separately; only the rows that it returns are followed here. */
export function runJob(context: ComponentContext): void {
  const { component, walk, settings, flows } = context;
  const children = childrenOf(context);
  const invocation = invocationOf(context);
  for (const child of children)
    walk.findings.calls.push({ child, component: context.name, place: component.place, invocation });

  const isSameProcess = !settings.isOn('USE_DYNAMIC_JOB', 'USE_INDEPENDENT_PROCESS');
  const hasInput = flows.inputs.length > 0;
  if (flows.outputs.length === 0) return flows.passOn();
  if (hasInput && !(isSameProcess && settings.isOn('PROPAGATE_CHILD_RESULT'))) return passInputOn(context);
  if (!isSameProcess) return flows.passByPosition([]);
  const [child] = children;
  const rows = child ? walk.rowsFromChild(child, invocation) : 'The child job was not found';
  if (typeof rows === 'string') passOnWithGaps(context, child ? 'limit' : 'missing-job', rows);
  else if (hasInput && rows.length === 0) passInputOn(context);
  else flows.passByPosition(rows);
}

/** The row is copied only if both schemas have the same columns, in order and type. Otherwise none of it is. */
function passInputOn({ flows }: ComponentContext): void {
  const { fields } = flows.main;
  const isSame =
    fields.length === flows.columns.length &&
    flows.columns.every(
      ({ name, type }, index) => name === fields[index]?.column.name && type === fields[index].column.type,
    );
  flows.passOn([], () => (isSame ? undefined : { uses: [] }));
}

function childrenOf(context: ComponentContext): JobIdentity[] {
  const { walk, settings } = context;
  const isDynamic = settings.isOn('USE_DYNAMIC_JOB');
  const references = childrenNamedBy((name) => settings.value(name));
  const chosen = isDynamic ? textOf(settings.evaluate('CONTEXT_JOB')) : undefined;
  const found = references.flatMap((reference) => walk.host.findJob(reference) ?? reportMissing(context, reference));
  const named = found.filter((child) => child.name === chosen);
  return named.length > 0 ? named : found;
}

function reportMissing(
  { component, walk, settings, report }: ComponentContext,
  { id, label, project }: JobReference,
): [] {
  const place = settings.text('PROCESS')?.place ?? component.place;
  const message = `The child job ${label ?? 'of this tRunJob'} is not in ${project && project !== walk.job.project ? `the workspace (it belongs to the project ${project})` : 'the project'}, so its lineage is missing.`;
  report.unknown('missing-job', message, place);
  report.problem({
    code: 'missing-job',
    message: `${message} Add it to the workspace, or choose another job.`,
    place,
    cause: `${walk.job.projectRoot} ${id ?? label}`,
    related: [{ message: `Called in ${walk.job.name}`, place }],
  });
  return [];
}

function invocationOf({ component, walk, settings, java }: ComponentContext): Invocation {
  const values = new Map<string, Value>();
  if (settings.isOn('TRANSMIT_WHOLE_CONTEXT')) {
    for (const name of walk.variables.declared.keys()) {
      const value = walk.store.get(keys.context(name));
      const place = value?.setting?.place ?? component.place;
      if (value) values.set(name, { ...value, setting: { layer: 'caller', place, from: walk.job.name } });
    }
  }
  for (const { PARAM_NAME_COLUMN: name, PARAM_VALUE_COLUMN: code } of settings.table('CONTEXTPARAMS')) {
    if (!name?.text || !code?.text.trim()) continue;
    const { place, text } = code;
    const value = java.record(`context.${name.text}`, java.evaluate(code), { place, code: text });
    values.set(name.text, walk.variables.asValueOf(name.text, value, { layer: 'caller', place, from: walk.job.name }));
  }
  const isSameProcess = !settings.isOn('USE_INDEPENDENT_PROCESS', 'USE_DYNAMIC_JOB');
  const childContext = childContextOf(settings);
  const parts = [...values.values()].flatMap((value) => [value, ...value.pieces]);
  const used = [...new Set(parts.flatMap((part) => ('uses' in part ? part.uses.map(({ step }) => step) : [])))];
  return {
    cloneOrder: cloneOrderOf(used),
    caller: walk.job,
    context: childContext,
    values,
    connections: new Map(isSameProcess ? walk.sharedConnections : []),
    literalRows: used.flatMap((step) => (walk.literalRows.has(step) ? [[step, walk.literalRows.get(step) ?? []]] : [])),
  };
}

function childContextOf(settings: ComponentSettings): string {
  const computed = settings.isOn('USE_DYNAMIC_CONTEXT') ? textOf(settings.evaluate('DYNAMIC_CONTEXT')) : undefined;
  const ofDynamicJob = settings.isOn('USE_DYNAMIC_JOB') && settings.value('CONTEXT_NAME').replaceAll('"', '');
  return computed ?? (ofDynamicJob || settings.value('PROCESS:PROCESS_TYPE_CONTEXT'));
}
