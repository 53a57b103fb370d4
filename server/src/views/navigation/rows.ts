import {
  movesRows,
  type ComponentLineage,
  type FlowColumn,
  type FlowLineage,
  type JobLineage,
  type LinkSummary,
} from '../../model/job-lineage';
import type { Place } from '../../model/place';

/** A flow, at the component that makes it. */
export interface NamedFlow {
  component: ComponentLineage;
  /** Missing when the component has no schema for it. */
  flow?: FlowLineage;
}

/** What a name such as `row1`, `Var` or `input_row` means in a file, inside a component or outside all of them. */
export function rowNamed(
  lineage: JobLineage,
  file: string,
  within: ComponentLineage | undefined,
  name: string,
): NamedFlow | undefined {
  const isOwn = (flow: FlowLineage): boolean =>
    name === 'output_row' ? flow.role === 'output' : flow.role === 'variables' && flow.name === name;
  const own = within?.flows.find(isOwn);
  if (within && own) return { component: within, flow: own };

  const links = lineage.links.filter((link) => link.place.file === file && movesRows(link));
  const arriving = links.filter(({ target }) => target === within?.name);
  const link =
    name === 'input_row'
      ? arriving.find(({ kind }) => kind === 'main')
      : [...arriving, ...links].find(({ label }) => label === name);
  const component = link && lineage.components.find((each) => each.name === link.source);
  return component && { component, flow: flowOfLink(lineage, component, link) };
}

/** A mapper's entry if the column has one, else its line in the schema. */
export function declarationOf(flow: FlowLineage, column: FlowColumn): Place | undefined {
  return flow.place ? column.places.at(-1) : column.places[0];
}

/** Links that share a schema share one flow, which is named after the first of them. */
function flowOfLink(lineage: JobLineage, source: ComponentLineage, link: LinkSummary): FlowLineage | undefined {
  const outputs = source.flows.filter(({ role }) => role === 'output');
  const named = outputs.find(({ name }) => name === link.label);
  if (named || outputs.length === 1) return named ?? outputs[0];
  const target = lineage.components.find(({ name }) => name === link.target);
  const received = target?.flows.find(({ name, role }) => role === 'input' && name === link.label);
  const step = received?.columns[0]?.steps[0];
  return step && outputs.find(({ columns }) => columns[0]?.steps.includes(step));
}
