import type { CatalogDataset } from '../../model/catalog';
import { groupBy, groupsOf } from '../../model/collections';
import { identityKey, identityOf, type Identity } from '../../model/dataset';
import { PRODUCER_PREFIX } from '../../model/facets';
import type { LineageGraph } from '../../model/graph';
import { identityIn, namesIn, objectOf, objectsOf, textOf, type Json } from '../../model/json';
import type { InfluenceKind } from '../../model/step';
import { compareText } from '../../model/text';
import { INFLUENCE_SUBTYPES } from '../column-lineage';
import { graphOfStatedJobs, meaningOf, type StatedJob, type StatedOutput } from './stated-jobs';

const INFLUENCES = new Map<unknown, InfluenceKind>(
  Object.entries(INFLUENCE_SUBTYPES).map(([kind, subtype]) => [subtype, kind as InfluenceKind]),
);

/** The graph that OpenLineage events describe, whoever made them. Each job is shown as its latest run with datasets. */
export function graphOfEvents(events: Json[]): LineageGraph {
  const runs = latestRuns(events);
  const mentions = [
    ...runs.flatMap((run) => [...datasetsOn('inputs', run), ...datasetsOn('outputs', run)]),
    ...events.flatMap(({ dataset }) => (identityIn(dataset) ? (dataset as Mention) : [])),
  ];
  const schemas = mentions.map((each) => ({ ...each, fields: objectOf(objectOf(each.facets).schema).fields }));
  return graphOfStatedJobs(runs.map(jobOfRun), schemas);
}

/** Every dataset that any event names, with the columns that other producers give it. */
export function datasetsOfEvents(events: Json[]): CatalogDataset[] {
  const datasets = new Map<string, CatalogDataset>();
  for (const event of events) {
    const isOurs = String(event.producer).startsWith(PRODUCER_PREFIX);
    for (const each of [event.inputs, event.outputs, [event.dataset]].flatMap(objectsOf)) {
      const { symlinks, schema } = objectOf(each.facets);
      // A Spark table is named by its location, and by its name in the metastore only in a symlink.
      for (const name of [each, ...objectsOf(objectOf(symlinks).identifiers)].flatMap((one) => identityIn(one) ?? [])) {
        const known = datasets.get(identityKey(name));
        const columns = [...new Set([...(known?.columns ?? []), ...(isOurs ? [] : namesIn(objectOf(schema).fields))])];
        datasets.set(identityKey(name), { ...name, columns, isOurs: isOurs && known?.isOurs !== false });
      }
    }
  }
  return [...datasets.values()];
}

type Mention = Identity & Json;

/** A run's events are read together: one producer names its inputs at the start, and its outputs at the end. */
function latestRuns(events: Json[]): Json[][] {
  const timeOf = ({ eventTime }: Json): number => Date.parse(String(eventTime)) || 0;
  const ofJobs = events.filter(({ job }) => identityIn(job)).sort((a, b) => timeOf(b) - timeOf(a));
  return [...groupBy(ofJobs, ({ job }) => identityKey(job as Identity))]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, all]) => {
      const latest =
        all.find(({ inputs, outputs }) => objectsOf(inputs).length + objectsOf(outputs).length > 0) ?? all[0];
      const run = objectOf(latest.run).runId;
      return all.filter((event) => event === latest || (run !== undefined && objectOf(event.run).runId === run));
    });
}

function jobOfRun(events: Json[]): StatedJob {
  const runFacets = facetsOf(events.map(({ run }) => objectOf(run)));
  return {
    ...(identityIn(events[0]?.job) as Identity),
    parent: identityIn(objectOf(runFacets.parent).job),
    inputs: datasetsOn('inputs', events),
    outputs: datasetsOn('outputs', events).map(outputOf),
    jobFacets: facetsOf(events.map(({ job }) => objectOf(job))),
    runFacets,
  };
}

/** Each once, with the facets of all events. */
function datasetsOn(side: 'inputs' | 'outputs', events: Json[]): Mention[] {
  const all = events.flatMap((event) => objectsOf(event[side])).filter(identityIn) as Mention[];
  return groupsOf(all, identityKey).map((mentions) => ({ ...mentions[0], facets: facetsOf(mentions) }));
}

/** The newest comes first, and its facets win. */
function facetsOf(owners: Json[]): Json {
  return Object.assign({}, ...owners.map(({ facets }) => objectOf(facets)).reverse()) as Json;
}

function outputOf(output: Mention): StatedOutput {
  const lineage = objectOf(objectOf(output.facets).columnLineage);
  const fields = Object.entries(objectOf(lineage.fields)).map(([name, field]) => [name, objectOf(field)] as const);
  return {
    ...identityOf(output),
    columns: new Map(fields.map(([name, field]) => [name, textOf(field.transformationDescription)])),
    edges: [
      ...fields.flatMap(([to, field]) => objectsOf(field.inputFields).flatMap((input) => edgesOf(input, to, field))),
      ...objectsOf(lineage.dataset).flatMap((input) => edgesOf(input)),
    ],
  };
}

/** One input field may both carry a value and decide rows. */
function edgesOf(input: Json, to?: string, field: Json = {}): StatedOutput['edges'] {
  const [source, from] = [identityIn(input), textOf(input.field)];
  if (!source || from === undefined) return [];
  const stated = objectsOf(input.transformations);
  const deciding = stated.filter(({ subtype }) => INFLUENCES.has(subtype));
  const others = stated.filter((each) => !deciding.includes(each));
  const edges: StatedOutput['edges'] = [];
  if (to !== undefined && (others.length > 0 || stated.length === 0)) {
    // Older producers state a type and a description for the whole column only.
    const types = others.length > 0 ? others.map(({ subtype }) => subtype) : [field.transformationType];
    if (others.some(({ type }) => type === 'INDIRECT')) types.push('CONDITIONAL');
    const meaning = meaningOf(types, textOf(others[0]?.description ?? field.transformationDescription));
    edges.push({
      ...meaning,
      source,
      from,
      to,
      masking: meaning.masking || others.some((each) => each.masking === true),
    });
  }
  const influences = deciding.flatMap(({ subtype }) => INFLUENCES.get(subtype) ?? []);
  if (influences.length > 0) edges.push({ source, from, influences, expression: textOf(deciding[0]?.description) });
  return edges;
}
