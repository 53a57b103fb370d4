import { identityKey } from '../model/dataset';
import { upstreamSteps } from '../model/explanation';
import type { JobLineage, OutputDataset } from '../model/job-lineage';
import { digest } from './limits';
import type { DatasetSpellings } from './spellings';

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
  const identities = outputs.map(({ dataset }) => spellings.identity(dataset));
  const slices = outputs.map((output): Slice => {
    const identity = spellings.identity(output.dataset);
    const isShared = identities.filter(({ name }) => name === identity.name).length > 1;
    const sources = sourceKeys(output);
    const feeding = inputs.filter(({ dataset }) => sources.has(dataset.key));
    const used = componentsBehind(output);
    for (const input of feeding) for (const name of input.components) used.add(name);
    return {
      name: `${job.name}.${identity.name}${isShared ? `~${digest(identityKey(identity))}` : ''}`,
      inputs: feeding,
      outputs: [output],
      components: lineage.components.filter(({ name }) => used.has(name)),
    };
  });
  const covered = new Set<unknown>(slices.flatMap((slice) => [...slice.inputs, ...slice.components]));
  const rest: Slice = {
    name: job.name,
    inputs: inputs.filter((input) => !covered.has(input)),
    outputs: [],
    components: lineage.components.filter((component) => !covered.has(component)),
  };
  return [rest, ...slices];
}

function sourceKeys({ sources, columns, rows }: OutputDataset): Set<string> {
  const origins = [...columns.flatMap((column) => column.origins), ...rows];
  return new Set([...sources, ...origins.map(({ dataset }) => dataset)].map(({ key }) => key));
}

function componentsBehind({ components, columns, influences }: OutputDataset): Set<string> {
  const steps = upstreamSteps([...columns.flatMap((column) => column.steps), ...influences.map(({ step }) => step)]);
  return new Set([...components, ...steps.map((step) => step.component)]);
}
