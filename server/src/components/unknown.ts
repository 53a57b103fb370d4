import type { Gap } from '../model/gap';
import { combineRows, use } from './flow';
import type { Site } from './site';
import { undescribedComponent } from './undescribed';

/** Columns that keep their name are assumed to pass unchanged. Of any other, nothing is known. */
export function unknownComponent(site: Site): void {
  const { type } = site.component;
  if (site.node.refusal) return passUnseen(site, 'limit', `The joblet ${type} ${site.node.refusal}`);
  if (site.settings.value('FAMILY') === 'Joblets') {
    const message = `The joblet ${type} is not in the project or in one that it refers to. Add it to the workspace.`;
    const { place } = site.component;
    const related = [{ message: `Used in ${site.job}`, place }];
    site.report({ code: 'missing-joblet', message, place, cause: `${site.run.job.projectRoot} ${type}`, related });
    return passUnseen(site, 'missing-joblet', `The joblet ${type} was not found`);
  }
  const isTalends = /^t[A-Z]/.test(type) || site.settings.has('TACOKIT_COMPONENT_ID');
  if (isTalends) return passUnseen(site, 'unknown-component', `${type} is not supported`);
  site.report(undescribedComponent(site));
  passUnseen(site, 'custom-component', `${type} is a custom component that talend-lineage.yaml does not describe`);
}

/** Runs a program that is not part of the job. */
export function opaqueProgram(site: Site): void {
  passUnseen(site, 'opaque-code', `${site.component.type} runs a command or a script that is not followed`);
}

export function passUnseen(site: Site, reason: Gap['reason'], cause: string): void {
  const flows = site.inputs.map((edge) => site.run.flowOf(edge));
  let assumed: Gap | undefined;
  let unknown: Gap | undefined;
  const unknownGap = (): Gap =>
    (unknown ??= site.gap('unknown', reason, `${cause}, so what it reads, computes or writes is not known.`));
  site.produce(combineRows(flows), (column, label) => {
    const uses = use(flows.map((flow) => flow.field(column.name)).find(Boolean));
    if (uses.length === 0) return site.step(label, [], { place: column.place, gaps: [unknownGap()] });
    assumed ??= site.gap(
      'assumed',
      reason,
      `${cause}; columns that keep their name are assumed to pass through it unchanged.`,
    );
    return site.step(label, uses, { place: column.place, gaps: [assumed] });
  });
  if (!assumed || site.outputs.length === 0) unknownGap();
}
