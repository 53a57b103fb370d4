import { setEntry, type Fix } from '../model/fix';
import type { Gap, GapReason } from '../model/gap';
import type { Problem } from '../model/problem';
import type { ComponentContext } from './context/index';
import { combineRows, use } from './flow';
import { isStock, likelyOriginals } from './stock';

/** In a component that we do not know, columns that keep their name are assumed to pass. The rest are unknown. */
export function unknownComponent(context: ComponentContext, supported: string[]): void {
  const { component, node, walk, settings, report } = context;
  const { type } = component;
  if (node.refusal) return passOnWithGaps(context, 'limit', `The joblet ${type} ${node.refusal}`);
  if (settings.value('FAMILY') === 'Joblets' || settings.has('PROCESS_TYPE_VERSION')) {
    const message = `The joblet ${type} is not in the project or in one that it refers to. Add it to the workspace.`;
    const { place } = component;
    const related = [{ message: `Used in ${walk.job.name}`, place }];
    report.problem({ code: 'missing-joblet', message, place, cause: `${walk.job.projectRoot} ${type}`, related });
    return passOnWithGaps(context, 'missing-joblet', `The joblet ${type} was not found`);
  }
  const originals = isStock(context) ? [] : likelyOriginals(context, supported);
  // A name such as tFoo may be either Talend's or the project's. It is taken as Talend's unless it looks like a copy.
  const isTalends = isStock(context) || (/^t[A-Z]/.test(type) && originals.length === 0);
  if (isTalends) return passOnWithGaps(context, 'unknown-component', `${type} is not supported`);
  report.problem(undescribedComponent(context, originals));
  const cause = `${type} is a custom component that talend-lineage.yaml does not describe`;
  passOnWithGaps(context, 'custom-component', cause);
}

/** The handler of a component such as tSystem, which runs a program that is not part of the job. */
export function opaqueProgram(context: ComponentContext): void {
  passOnWithGaps(context, 'opaque-code', `${context.component.type} runs a command or a script that is not followed`);
}

/** Sends on the flow of a component that we cannot follow. `cause` starts each message: "tFoo is not supported". */
export function passOnWithGaps({ flows, steps, report }: ComponentContext, reason: GapReason, cause: string): void {
  const { incoming } = flows;
  let assumed: Gap | undefined;
  let unknown: Gap | undefined;
  const unknownGap = (): Gap =>
    (unknown ??= report.unknown(reason, `${cause}, so what it reads, computes or writes is not known.`));
  const assumption = `${cause}; columns that keep their name are assumed to pass through it unchanged.`;
  flows.send(combineRows(incoming), ({ name, place }, label) => {
    const uses = use(incoming.map((flow) => flow.field(name)).find(Boolean));
    const gap = uses.length > 0 ? (assumed ??= report.assumed(reason, assumption)) : unknownGap();
    return steps.make(label, uses, { place, gaps: [gap] });
  });
  if (!assumed || flows.outputs.length === 0) unknownGap();
}

/** The settings in which components usually say what they read or write. */
const USUAL_SETTINGS = [
  { field: 'query', setting: 'QUERY', noun: 'the tables in' },
  { field: 'table', setting: 'TABLE', noun: 'the table in' },
  { field: 'file', setting: 'FILENAME', noun: 'the file in' },
];

/** One problem for each type of custom component. Its fixes are the descriptions that fit its links and settings. */
function undescribedComponent({ component, walk, settings, flows }: ComponentContext, originals: string[]): Problem {
  const { type, place } = component;
  const describe = (summary: string, description: Record<string, string>): Fix =>
    setEntry(`Describe ${type}: it ${summary}`, 'components', type, description);
  const [takesRows, givesRows] = [flows.inputs.length > 0, flows.outputs.length > 0];
  const [role, verb] = takesRows ? ['writer', 'writes'] : ['reader', 'reads'];
  const usable = USUAL_SETTINGS.filter(({ setting }) => (takesRows || givesRows) && settings.has(setting));
  return {
    code: 'custom-component',
    message: `${type} is a custom component, so what it reads and writes is not known. Describe it under components in talend-lineage.yaml.`,
    place,
    cause: type,
    related: [{ message: `Used in ${walk.job.name}`, place }],
    fixes: [
      ...originals.map((copyOf) => describe(`is a copy of ${copyOf}`, { copyOf })),
      ...usable.map(({ field, setting, noun }) => describe(`${verb} ${noun} ${setting}`, { role, [field]: setting })),
      ...(takesRows ? [describe('passes its columns on', { role: 'pass-through' })] : []),
      describe('touches no data', { role: 'none' }),
    ],
  };
}
