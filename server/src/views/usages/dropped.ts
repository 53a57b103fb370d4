import { upstreamSteps } from '../../model/explanation';
import type { FlowColumn, JobLineage } from '../../model/job-lineage';
import type { Step } from '../../model/step';
import type { Workspace } from '../../workspace/workspace';
import { textOfComponents } from '../component-text';

/** These hand their rows to a variable, a caller or a program, where no step of this job follows them. */
const TAKES_WHOLE_ROWS = /^t(?:FlowToIterate|BufferOutput|ContextLoad|JavaFlex|MemorizeRows)$|SP$|Response$/;

/** Gives the test of whether a reader's column is used for nothing. In doubt, it is used. */
export function droppedIn(workspace: Workspace, lineage: JobLineage): (column: FlowColumn) => boolean {
  const { components, links, outputs } = lineage;
  const byName = new Map(components.map((component) => [component.name, component]));
  // A setting such as a file's name or a child's parameter uses a column without making one.
  const settings = textOfComponents(
    workspace,
    components.filter(({ type }) => !type.endsWith('Map')),
  );
  const inSettings = new Set(settings.match(/\b\w+\.\w+/g));

  const flows = components.flatMap((component) => component.flows);
  const ends: Step[] = [
    ...outputs.flatMap(({ columns }) => columns.flatMap(({ steps }) => steps)),
    ...[...outputs, ...flows].flatMap(({ influences }) => influences.map(({ step }) => step)),
    ...flows.flatMap(({ role, columns }) => (role === 'variables' ? columns.flatMap(({ steps }) => steps) : [])),
    ...components.flatMap(({ messages }) => messages.flatMap(({ steps }) => steps)),
  ];
  for (const { source, target, label } of links) {
    const { type = '', gaps = [] } = byName.get(target) ?? {};
    const takesAll = TAKES_WHOLE_ROWS.test(type) || gaps.some(({ status }) => status === 'unknown');
    const isNamed = (name: string): boolean =>
      inSettings.has(`${label}.${name}`) || (type === 'tJavaRow' && inSettings.has(`input_row.${name}`));
    const sent = byName.get(source)?.flows.filter(({ role }) => role === 'output') ?? [];
    const own = sent.filter(({ name }) => name === label);
    for (const { name, steps } of (own.length > 0 ? own : sent).flatMap(({ columns }) => columns))
      if (takesAll || isNamed(name)) ends.push(...steps);
  }
  const used = new Set(upstreamSteps(ends));
  return ({ steps }) => !steps.some((step) => used.has(step));
}
