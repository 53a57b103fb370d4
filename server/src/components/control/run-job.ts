import { keys } from '../../java/environment';
import { textOf, type Value } from '../../java/value';
import type { JobIdentity } from '../../model/job-lineage';
import { childrenNamedBy } from '../../talend/scan-item';
import { cloneOrderOf } from '../clone-order';
import type { JobReference } from '../host';
import type { Invocation } from '../invocation';
import { passByPosition, passOn } from '../passing';
import type { Site } from '../site';
import { passUnseen } from '../unknown';

/** Records the call. The child's datasets stay the child's; only rows that it returns are followed here. */
export function runJob(site: Site): void {
  const { run, settings, component } = site;
  const children = childrenOf(site);
  const invocation = invocationOf(site);
  for (const child of children)
    run.findings.calls.push({ child, component: site.name, place: component.place, invocation });

  const returnsRows = site.outputs.length > 0 && (site.inputs.length === 0 || settings.isOn('PROPAGATE_CHILD_RESULT'));
  const [child] = children;
  if (!returnsRows) return passOn(site);
  if (settings.isOn('USE_DYNAMIC_JOB') || settings.isOn('USE_INDEPENDENT_PROCESS')) return passByPosition(site, []);
  const rows = child ? run.rowsFromChild(child, invocation) : 'The child job was not found';
  if (typeof rows === 'string') passUnseen(site, child ? 'limit' : 'missing-job', rows);
  else passByPosition(site, rows);
}

function childrenOf(site: Site): JobIdentity[] {
  const { settings } = site;
  const isDynamic = settings.isOn('USE_DYNAMIC_JOB');
  const references = childrenNamedBy((name) => settings.value(name));
  const chosen = isDynamic ? textOf(site.evaluate(settings.text('CONTEXT_JOB'))) : undefined;
  const found = references.flatMap((reference) => site.run.host.findJob(reference) ?? reportMissing(site, reference));
  const named = found.filter((child) => child.name === chosen);
  return named.length > 0 ? named : found;
}

function reportMissing(site: Site, { id, label, project }: JobReference): [] {
  const place = site.settings.text('PROCESS')?.place ?? site.component.place;
  const message = `The child job ${label ?? 'of this tRunJob'} is not in ${project && project !== site.project ? `the workspace (it belongs to the project ${project})` : 'the project'}, so its lineage is missing.`;
  site.gap('unknown', 'missing-job', message, place);
  site.report({
    code: 'missing-job',
    message: `${message} Add it to the workspace, or choose another job.`,
    place,
    cause: `${site.run.job.projectRoot} ${id ?? label}`,
    related: [{ message: `Called in ${site.job}`, place }],
  });
  return [];
}

function invocationOf(site: Site): Invocation {
  const { run, settings } = site;
  const values = new Map<string, Value>();
  if (settings.isOn('TRANSMIT_WHOLE_CONTEXT')) {
    for (const name of run.variables.declared.keys()) {
      const value = run.store.get(keys.context(name));
      if (value)
        values.set(name, {
          ...value,
          setting: { layer: 'caller', place: value.setting?.place ?? site.component.place, from: site.job },
        });
    }
  }
  for (const { PARAM_NAME_COLUMN: name, PARAM_VALUE_COLUMN: code } of settings.table('CONTEXTPARAMS')) {
    if (!name?.text || !code?.text.trim()) continue;
    const value = site.world.record(`context.${name.text}`, site.evaluate(code), {
      place: code.place,
      code: code.text,
    });
    values.set(
      name.text,
      run.variables.asValueOf(name.text, value, { layer: 'caller', place: code.place, from: site.job }),
    );
  }
  const dynamicContext = settings.isOn('USE_DYNAMIC_CONTEXT')
    ? textOf(site.evaluate(settings.text('DYNAMIC_CONTEXT')))
    : undefined;
  const isSameProcess = !settings.isOn('USE_INDEPENDENT_PROCESS') && !settings.isOn('USE_DYNAMIC_JOB');
  const connections = new Map(isSameProcess ? run.sharedConnections : []);
  return {
    cloneOrder: cloneOrderOf([...values.values()].flatMap(({ uses }) => uses.map(({ step }) => step))),
    caller: run.job,
    context:
      dynamicContext ??
      ((settings.isOn('USE_DYNAMIC_JOB') && settings.value('CONTEXT_NAME').replaceAll('"', '')) ||
        settings.value('PROCESS:PROCESS_TYPE_CONTEXT')),
    values,
    connections,
  };
}
