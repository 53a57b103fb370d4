import { cloneOrderOf } from '../components/clone-order';
import { distinct, groupBy, groupsOf } from '../model/collections';
import type { Dataset } from '../model/dataset';
import { upstreamSteps } from '../model/explanation';
import type { Gap } from '../model/gap';
import { placeOfFirst, type InputDataset, type JobLineage, type OutputDataset } from '../model/job-lineage';
import { rowOrigins } from '../model/origins';
import { sameData } from '../model/same-data';
import type { Influence, Step } from '../model/step';
import { compareText } from '../model/text';
import { mayMeetOthers } from '../naming/masks';
import { outcomeOfSteps } from './dataset-summary';
import { namesByPosition } from './layouts';
import { afterCopy, copiesIn, type Match, type WrittenFiles } from './written-files';

/** A written file that one of the job's names takes. */
interface TakenFile {
  dataset: Dataset;
  /** What its writers call the columns that the job reads, where positions tell. */
  names: Map<string, string[]>;
  assumption?: Gap;
}

/** What other jobs' files add to a job. The maps are by the key of an input. */
interface Additions {
  taken: Map<string, TakenFile[]>;
  writtenAs: Map<string, Map<string, string[]>>;
  /** Files that a copy of a whole folder hands on under their own names, in place of `output`. */
  copied: { output: string; source: Dataset; target: Dataset }[];
}

/** Views remember what they made of a lineage, so it stays the same object for as long as it says the same. */
const joined = new WeakMap<JobLineage, { additions: Additions; lineage: JobLineage }>();

/** A job that reads `/stage/orders*` also reads the `/stage/orders_raw.csv` that another job writes. */
export function withWrittenFiles(lineage: JobLineage, files: WrittenFiles): JobLineage {
  if (!lineage.inputs.some(({ dataset }) => dataset.kind === 'file')) return lineage;
  const additions = additionsTo(lineage, files);
  if (additions.taken.size + additions.writtenAs.size + additions.copied.length === 0) return lineage;
  const known = joined.get(lineage);
  if (known && sameData(known.additions, additions)) return known.lineage;
  const result = withAdditions(lineage, additions);
  joined.set(lineage, { additions, lineage: result });
  return result;
}

function additionsTo(lineage: JobLineage, files: WrittenFiles): Additions {
  const additions: Additions = { taken: new Map(), writtenAs: new Map(), copied: [] };
  const inputs = lineage.inputs.filter(({ dataset }) => dataset.kind === 'file');
  const copies = groupBy(copiesIn(lineage), ({ source }) => source.key);
  for (const input of inputs) {
    const { key } = input.dataset;
    const matches = files.takenBy(lineage.job, input.dataset);
    const taken: TakenFile[] = [];
    for (const same of groupsOf(matches, ({ file }) => file.dataset.key)) {
      const { dataset } = same[0].file;
      const names = namesByPosition(
        input.layouts ?? [],
        same.flatMap(({ file }) => (file.member ? [] : file.layouts)),
      );
      if (dataset.key !== key) taken.push({ dataset, names, assumption: assumptionOf(lineage, input, same) });
      else if (names.size > 0 && mayMeetOthers(dataset)) additions.writtenAs.set(key, names);
    }
    if (taken.length > 0) additions.taken.set(key, taken);
    for (const copy of copies.get(key) ?? []) {
      for (const { file } of matches.filter(({ fit }) => fit === 'all')) {
        const [output, target] = [copy.target.key, afterCopy(copy, file).dataset];
        if (target.key !== output) additions.copied.push({ output, source: file.dataset, target });
      }
    }
  }
  return additions;
}

function assumptionOf(lineage: JobLineage, { dataset, components }: InputDataset, matches: Match[]): Gap | undefined {
  const [{ file, fit }] = matches as [Match];
  const isElsewhere =
    dataset.namespace === 'file' && matches.every((each) => each.file.job.project !== lineage.job.project);
  if (fit === 'all' && !isElsewhere) return undefined;
  const doubt =
    fit === 'all'
      ? 'it is of another project, and may run on another machine'
      : 'that depends on the name that it gets';
  const message = `${dataset.name} is assumed to take ${file.dataset.name}, which ${file.job.name} writes, but ${doubt}.`;
  const [component = '', place] = [components[0], placeOfFirst(lineage, components)];
  return { status: 'assumed', reason: 'file-mask', message, component, place };
}

function withAdditions(lineage: JobLineage, additions: Additions): JobLineage {
  const { taken, copied } = additions;
  const takenFor = (datasets: Dataset[]): Dataset[] =>
    datasets.flatMap(({ key }) => taken.get(key) ?? []).map(({ dataset }) => dataset);
  const gaps = [...taken.values()].flat().flatMap(({ assumption }) => assumption ?? []);
  const stepFor = stepsWithFiles(lineage, taken);
  const influencesFor = (influences: Influence[]): Influence[] =>
    influences.map((influence) => ({ ...influence, step: stepFor(influence.step) }));

  const outputs = lineage.outputs.map((output): OutputDataset => {
    const named = copied.filter((each) => each.output === output.dataset.key).map(({ source }) => source.key);
    const more = takenFor(output.sources).filter(({ key }) => !named.includes(key));
    if (more.length === 0) return output;
    const influences = influencesFor(output.influences);
    const columns = output.columns.map((column) => {
      const steps = column.steps.map(stepFor);
      return steps.every((step, at) => step === column.steps[at])
        ? column
        : { ...column, steps, ...outcomeOfSteps(steps) };
    });
    return {
      ...output,
      columns,
      influences,
      rows: rowOrigins(influences),
      sources: sorted([...output.sources, ...more]),
    };
  });
  for (const { output, source, target } of copied) {
    const at = outputs.findIndex(({ dataset }) => dataset.key === target.key);
    const general = outputs.find(({ dataset }) => dataset.key === output) as OutputDataset;
    const earlier = outputs[at] ?? { ...general, dataset: target, sources: [] };
    outputs[at < 0 ? outputs.length : at] = { ...earlier, sources: sorted([...earlier.sources, source]) };
  }
  outputs.sort((a, b) => compareText(a.dataset.key, b.dataset.key));

  const components = lineage.components.map((component) => ({
    ...component,
    reads: distinct([...component.reads, ...takenFor(component.reads)], ({ key }) => key),
    writes: distinct(
      [
        ...component.writes,
        ...copied.flatMap(({ output, target }) => (component.writes.some(({ key }) => key === output) ? target : [])),
      ],
      ({ key }) => key,
    ),
    gaps: [...component.gaps, ...gaps.filter((gap) => gap.component === component.name)],
    flows: component.flows.map((flow) => ({
      ...flow,
      columns: flow.columns.map((column) => ({ ...column, steps: column.steps.map(stepFor) })),
      influences: influencesFor(flow.influences),
    })),
  }));
  const cloneOrder = lineage.cloneOrder && cloneOrderOf(lineage.cloneOrder.map(stepFor));
  return {
    ...lineage,
    cloneOrder,
    inputs: inputsWith(lineage, additions),
    outputs,
    components,
    gaps: [...lineage.gaps, ...gaps],
  };
}

function inputsWith({ inputs }: JobLineage, { taken, writtenAs }: Additions): InputDataset[] {
  const own = inputs.map((input) =>
    writtenAs.has(input.dataset.key) ? { ...input, writtenAs: writtenAs.get(input.dataset.key) } : input,
  );
  const more = inputs.flatMap(({ dataset: mask, columns, components }) =>
    (taken.get(mask.key) ?? []).map(({ dataset, names, assumption }): InputDataset => ({
      dataset,
      columns: columns.flatMap((column) =>
        (names.get(column.name) ?? [column.name]).map((name) => ({ ...column, name })),
      ),
      components,
      assumption,
    })),
  );
  const united = groupsOf([...own, ...more], ({ dataset }) => dataset.key).map((same): InputDataset => ({
    ...same[0],
    columns: distinct(
      same.flatMap(({ columns }) => columns),
      ({ name }) => name,
    ),
    components: [...new Set(same.flatMap(({ components }) => components))],
  }));
  return united.sort((a, b) => compareText(a.dataset.key, b.dataset.key));
}

/** Gives for each step of the job one that also draws on the taken files. Steps that no mask feeds stay as they are. */
function stepsWithFiles({ outputs, components }: JobLineage, taken: Additions['taken']): (step: Step) => Step {
  const sets = taken.size > 0 ? [...components.flatMap(({ flows }) => flows), ...outputs] : [];
  const last = sets.flatMap(({ columns, influences }) => [
    ...columns.flatMap(({ steps }) => steps),
    ...influences.map(({ step }) => step),
  ]);
  const renewed = new Map<Step, Step>();
  for (const step of upstreamSteps(last)) {
    const { source, component, job, label, place } = step;
    const fromFiles = (source ? (taken.get(source.dataset.key) ?? []) : []).flatMap(({ dataset, names, assumption }) =>
      (names.get(source?.column ?? '') ?? [source?.column ?? '']).map((column) => {
        const gaps = assumption && [assumption];
        const read: Step = { component, job, label, place, uses: [], source: { dataset, column }, gaps };
        return { step: read, kind: 'identity' as const };
      }),
    );
    if (fromFiles.length === 0 && !step.uses.some((use) => renewed.has(use.step))) continue;
    const uses = step.uses.map((use) => ({ ...use, step: renewed.get(use.step) ?? use.step }));
    renewed.set(step, { ...step, uses: [...uses, ...fromFiles] });
  }
  return (step) => renewed.get(step) ?? step;
}

function sorted(datasets: Dataset[]): Dataset[] {
  return distinct(datasets, ({ key }) => key).sort((a, b) => compareText(a.key, b.key));
}
