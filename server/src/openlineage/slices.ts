import { append, groupBy, oncePerObject } from '../model/collections';
import { identityKey } from '../model/dataset';
import { upstreamSteps } from '../model/explanation';
import type { ComponentLineage, JobLineage, OutputDataset } from '../model/job-lineage';
import { shortName } from '../model/names';
import { digest } from './limits';
import type { DatasetSpellings } from './spellings';

const LONG_SCRIPT = 1000;

/** What one event tells of a job. */
export interface Slice extends Pick<JobLineage, 'inputs' | 'outputs' | 'components'> {
  name: string;
}

export function wholeJob({ job, inputs, outputs, components }: JobLineage): Slice {
  return { name: job.name, inputs, outputs, components };
}

/**
 * One slice for each output, with the inputs that feed it. Each has a name of its own, because consumers replace a
 * job's datasets with those of its latest event. The first slice keeps the job's name and the inputs that feed nothing.
 */
export function slicesByOutput(lineage: JobLineage, spellings: DatasetSpellings): [Slice, ...Slice[]] {
  const { job, inputs, outputs } = lineage;
  const namesakes = groupBy(outputs, ({ dataset }) => spellings.identity(dataset).name);
  const slices = outputs.map((output): Slice => {
    const identity = spellings.identity(output.dataset);
    const isShared = (namesakes.get(identity.name)?.length ?? 0) > 1;
    const sources = sourceKeys(output);
    const feeding = inputs.filter(({ dataset }) => sources.has(dataset.key));
    const used = componentsBehind(output);
    for (const input of feeding) for (const name of input.components) used.add(name);
    return {
      name: `${job.name}.${identity.name}${isShared ? `~${digest(identityKey(identity))}` : ''}`,
      inputs: feeding,
      outputs: [output],
      components: lineage.components.flatMap((component) =>
        used.has(component.name) ? narrowed(component, output) : [],
      ),
    };
  });
  const covered = new Set<unknown>(
    slices.flatMap((slice) => [...slice.inputs, ...slice.components.map(({ name }) => name)]),
  );
  const rest: Slice = {
    name: job.name,
    inputs: inputs.filter((input) => !covered.has(input)),
    outputs: [],
    components: lineage.components.filter(({ name }) => !covered.has(name)),
  };
  return [rest, ...slices];
}

/** Of a long script that writes several tables, an output's event shows the statements that name that output. */
function narrowed(component: ComponentLineage, { dataset }: OutputDataset): ComponentLineage {
  if (component.writes.length < 2) return component;
  const queries = component.queries.map((query) => {
    const naming =
      query.text.length > LONG_SCRIPT ? statementsByWord(query).get(shortName(dataset).toLowerCase()) : undefined;
    return naming ? { ...query, text: naming.join('\n') } : query;
  });
  return { ...component, queries };
}

const statementsByWord = oncePerObject(({ text }: { text: string }): Map<string, string[]> => {
  const byWord = new Map<string, string[]>();
  for (const [statement] of text.matchAll(/(?:[^;'"/-]+|'[^']*'|"[^"]*"|--.*|\/\*[^]*?\*\/|[^;])+;?/g))
    for (const word of new Set(statement.toLowerCase().match(/[\p{L}\d_$#]+/gu)))
      append(byWord, word, statement.trim());
  return byWord;
});

function sourceKeys({ sources, columns, rows }: OutputDataset): Set<string> {
  const origins = [...columns.flatMap((column) => column.origins), ...rows];
  return new Set([...sources, ...origins.map(({ dataset }) => dataset)].map(({ key }) => key));
}

function componentsBehind({ components, columns, influences }: OutputDataset): Set<string> {
  const steps = upstreamSteps([...columns.flatMap((column) => column.steps), ...influences.map(({ step }) => step)]);
  return new Set([...components, ...steps.map((step) => step.component)]);
}
