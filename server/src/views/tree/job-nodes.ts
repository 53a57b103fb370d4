import { distinct } from '../../model/collections';
import { upstreamSteps } from '../../model/explanation';
import {
  placeOfFirst,
  type InputDataset,
  type JobLineage,
  type OutputColumn,
  type OutputDataset,
} from '../../model/job-lineage';
import { fullName, shortColumn, shortName, withNamespace } from '../../model/names';
import type { ColumnOrigins } from '../../model/origins';
import { startOf, type Place } from '../../model/place';
import { dotted, listed } from '../../model/text';
import { coverage, describeKind } from '../../model/wording';
import type { TreeNode } from '../../protocol/workspace';
import type { Links } from '../editor/links';
import { originsOfAll, sourcePlaces, stepsBehindOutputs } from '../navigation/steps';
import { nodeId, type JobPart } from './node';

type Draft = Omit<TreeNode, 'id' | 'location' | 'children'> & {
  place?: Place;
  /** Set when it has children. */
  part?: JobPart;
};

/** What lies under a job: its inputs and outputs, their columns, and each column's sources. */
export function jobChildren(lineage: JobLineage, parent: JobPart, links: Links): TreeNode[] {
  return drafts(lineage, parent, links).map(({ place, part, ...node }, index) => ({
    ...node,
    id: part ? nodeId(part) : `${index} ${nodeId(parent)}`,
    location: place && links.location(place),
    children: !part ? 'none' : parent.kind === 'job' ? 'expanded' : 'collapsed',
  }));
}

function drafts(lineage: JobLineage, parent: JobPart, links: Links): Draft[] {
  const { file } = parent;
  const { inputs, outputs } = lineage;
  const calls = distinct(lineage.calls, ({ child }) => child.file);
  switch (parent.kind) {
    case 'job':
      return [
        groupNode('inputs', 'Inputs', inputs.length, file),
        groupNode('outputs', 'Outputs', outputs.length, file),
        ...(calls.length > 0 ? [groupNode('calls', 'Runs', calls.length, file)] : []),
      ];
    case 'calls':
      return calls.map(({ child, component }) => ({
        kind: 'job',
        label: child.name,
        description: component,
        place: startOf(child.file),
        uri: links.uriOf(child.file),
      }));
    case 'inputs':
      return inputs.map((input) => datasetNode(lineage, 'input', input, file));
    case 'outputs':
      return outputs.map((output) => datasetNode(lineage, 'output', output, file));
    case 'input':
      return inputs.filter(isDataset(parent.dataset)).flatMap((input) => inputColumnNodes(lineage, input));
    case 'output':
      return outputs.filter(isDataset(parent.dataset)).flatMap((output) => outputColumnNodes(output, file));
    case 'column':
      return outputs
        .filter(isDataset(parent.dataset))
        .flatMap((output) => output.columns.filter(({ name }) => name === parent.column))
        .flatMap(sourceNodes);
    case 'columns':
      return outputs
        .flatMap(({ dataset, columns }) => columns.map((column) => ({ dataset, column })))
        .sort((a, b) => Number(b.column.gaps.length > 0) - Number(a.column.gaps.length > 0))
        .map(({ dataset, column }) => columnNode(shortColumn(dataset, column.name), column, placeOf(column)));
    case 'flow':
      return lineage.components
        .filter(({ name }) => name === parent.component)
        .flatMap(({ flows }) => flows.filter(({ name, role }) => name === parent.flow && role === 'output'))
        .flatMap(({ columns }) => columns)
        .map(({ name, steps, places }) => columnNode(name, originsOfAll(steps), places.at(-1)));
  }
}

function isDataset(key: string): (candidate: InputDataset) => boolean {
  return ({ dataset }) => dataset.key === key;
}

function groupNode(kind: 'inputs' | 'outputs' | 'calls', label: string, size: number, file: string): Draft {
  if (size === 0) return { kind, label, description: 'none' };
  return { kind, label, description: String(size), part: { kind, file } };
}

function datasetNode(
  lineage: JobLineage,
  kind: 'input' | 'output',
  used: InputDataset | OutputDataset,
  file: string,
): Draft {
  const { dataset, columns, components } = used;
  const traced = 'rows' in used && columns.length > 0 && coverage(used.columns);
  return {
    kind: dataset.kind,
    label: shortName(dataset),
    description: withNamespace(dataset.name, dataset.namespace),
    detail: [dotted(components.join(', '), traced), ...dataset.notes].join('\n'),
    place: placeOfFirst(lineage, components),
    part: columns.length > 0 ? { kind, file, dataset: dataset.key } : undefined,
    ref: { dataset: fullName(dataset) },
  };
}

function inputColumnNodes(lineage: JobLineage, { dataset, columns, components }: InputDataset): Draft[] {
  const readers = lineage.components.filter(({ name }) => components.includes(name));
  const read = readers.flatMap(({ flows }) => flows.flatMap((flow) => flow.columns.flatMap(({ steps }) => steps)));
  const placeOfSource = sourcePlaces([...upstreamSteps(read), ...stepsBehindOutputs(lineage)]);
  return columns.map(({ name, type }) => ({
    kind: 'column',
    label: name,
    description: type,
    place: placeOfSource({ dataset, column: name }) ?? readers[0]?.place,
    ref: { dataset: fullName(dataset), column: name },
  }));
}

function outputColumnNodes({ dataset, columns }: OutputDataset, file: string): Draft[] {
  return columns.map((column) => ({
    ...columnNode(column.name, column, placeOf(column)),
    ref: { dataset: fullName(dataset), column: column.name },
    part:
      column.status === 'constant' ? undefined : { kind: 'column', file, dataset: dataset.key, column: column.name },
  }));
}

function placeOf(column: OutputColumn): Place | undefined {
  return column.steps[0]?.place;
}

function columnNode(label: string, { status, origins, gaps }: ColumnOrigins, place: Place | undefined): Draft {
  const named = origins.map(({ dataset, column }) => shortColumn(dataset, column));
  const sources = named.length > 0 && `← ${listed(named, 3)}`;
  const [gap] = gaps;
  return {
    kind: status,
    label,
    description: dotted(status !== 'traced' && status, sources),
    detail: gap && `${gap.component}: ${gap.message}`,
    place,
  };
}

function sourceNodes({ origins, gaps, steps }: OutputColumn): Draft[] {
  const placeOfSource = sourcePlaces(upstreamSteps(steps));
  const sources = origins.map((origin): Draft => ({
    kind: 'source',
    label: shortColumn(origin.dataset, origin.column),
    description: describeKind(origin),
    detail: withNamespace(origin.dataset.name, origin.dataset.namespace),
    place: placeOfSource(origin),
    ref: { dataset: fullName(origin.dataset), column: origin.column },
  }));
  const reasons = distinct(gaps, (gap) => `${gap.component} ${gap.message}`).map(
    ({ status, component, message, place }): Draft => ({
      kind: status,
      label: component,
      description: message,
      place,
    }),
  );
  return [...reasons, ...sources];
}
