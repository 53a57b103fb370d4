import { distinct } from '../../model/collections';
import type { Dataset } from '../../model/dataset';
import type { ComponentLineage, InputDataset, JobLineage, OutputDataset } from '../../model/job-lineage';
import { startOf } from '../../model/place';
import { dotted } from '../../model/text';
import { describeContext, jobCoverage } from '../../model/wording';
import type { Links } from '../editor/links';
import { code, codeBlock, inline, paragraphs, section, table, text } from './markdown';
import { datasetName, gapSections } from './sections';

const MAX_DATASETS = 10;

/** Undefined for a component about which lineage has nothing to say. */
export function componentHover(lineage: JobLineage, component: ComponentLineage, links: Links): string | undefined {
  const { connection, usesConnection, jobletFile, reads, writes } = component;
  const notes = [...new Set([...reads, ...writes].flatMap((dataset) => dataset.notes))];
  const calls = lineage.calls.filter((call) => call.component === component.name);
  const children = distinct(calls, ({ child }) => child.file);
  const shared = lineage.components.filter(({ name }) => name === usesConnection);
  const queries = [...new Set(component.queries.map((query) => query.text))];
  const body = paragraphs(
    table(
      section('Opens', connection ? [connection] : [], 1, ({ namespace, database }) => {
        return dotted(code(namespace), database && code(database));
      }),
      section('Reads', reads, MAX_DATASETS, identity),
      section('Writes', writes, MAX_DATASETS, identity),
      section('Note', notes, 4, (note) => text(note)),
      section('Connection', shared, 1, ({ place, name }) => links.to(place, name)),
      section('Runs', children, MAX_DATASETS, ({ child, context }) => {
        return `${links.to(startOf(child.file), child.name)} in the context ${code(context)}`;
      }),
      section('Joblet', jobletFile ? [jobletFile] : [], 1, (file) => links.to(startOf(file), component.type)),
      ...gapSections(component.gaps, links),
    ),
    ...queries.slice(0, 3).map((query) => codeBlock('sql', query)),
    queries.length > 3 && `*and ${queries.length - 3} more queries*`,
  );
  if (!body) return undefined;
  const title = dotted(`**${text(component.name)}**`, text(component.type), text(component.label ?? '', 60));
  return paragraphs(title, body);
}

export function jobHover(lineage: JobLineage, links: Links): string {
  const { job } = lineage;
  const children = distinct(lineage.calls, ({ child }) => child.file);
  const render = ({ dataset, components }: InputDataset | OutputDataset): string => {
    const users = lineage.components.filter(({ name }) => components.includes(name));
    return dotted(
      datasetName(dataset),
      inline(users, 2, ({ place, name }) => links.to(place, name)),
    );
  };
  return paragraphs(
    dotted(`**${text(job.name)}**`, text(job.version), code(job.namespace), jobCoverage(lineage)),
    table(
      { heading: 'Context', lines: [text(describeContext(lineage))].filter(Boolean) },
      section('Reads', lineage.inputs, MAX_DATASETS, render),
      section('Writes', lineage.outputs, MAX_DATASETS, render),
      section('Runs', children, MAX_DATASETS, ({ child }) => links.to(startOf(child.file), child.name)),
      ...gapSections(lineage.gaps, links),
    ),
  );
}

function identity({ name, namespace }: Dataset): string {
  return `${code(name)} in the namespace ${code(namespace)}`;
}
