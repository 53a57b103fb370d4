import { groupsOf } from '../../model/collections';
import type { Dataset } from '../../model/dataset';
import { fullName, shortName, withNamespace } from '../../model/names';
import { count, dotted } from '../../model/text';
import type { TreeNode } from '../../protocol/workspace';
import type { Workspace } from '../../workspace/workspace';
import type { Links } from '../editor/links';
import {
  accessesIn,
  accessesOf,
  columnsOf,
  datasetsOf,
  mainPlace,
  type Access,
  type UsedDataset,
} from '../navigation/dataset-uses';
import { byLabel, nodeId, type DatasetPart } from './node';

/** A system with more datasets than this is divided by schema or folder. */
const MAX_UNDIVIDED = 12;
/** Each job's line is found by reading its file. */
const MAX_ACCESSES = 200;

/** Systems, their datasets, and each dataset's writers, readers and columns. */
export function datasetChildren(workspace: Workspace, links: Links, parent: DatasetPart): TreeNode[] {
  const datasets = datasetsOf(workspace);
  if (parent.kind === 'systems') return systemNodes([...datasets.values()]);
  if (parent.kind === 'system') return systemChildren([...datasets.values()], parent);
  const used = datasets.get(parent.key);
  if (!used) return [];
  switch (parent.kind) {
    case 'dataset':
      return groupNodes(used);
    case 'dataset-columns':
      return columnNodes(used, links);
    case 'dataset-column':
      return accessNodes([...accessesOf(used, parent.column)], parent, links);
    default:
      return accessNodes(
        used[parent.kind].flatMap((use) => accessesIn(use)),
        parent,
        links,
      );
  }
}

function systemNodes(all: UsedDataset[]): TreeNode[] {
  const systems = groupsOf(all, ({ dataset }) => dataset.namespace);
  const nodes = systems.map((inside): TreeNode => {
    const { namespace } = inside[0].dataset;
    return {
      id: nodeId({ kind: 'system', namespace }),
      kind: 'system',
      label: namespace === 'file' ? 'Local files' : namespace,
      description: count(inside.length, 'dataset'),
      children: systems.length === 1 ? 'expanded' : 'collapsed',
    };
  });
  return nodes.sort(byLabel);
}

function systemChildren(all: UsedDataset[], { namespace, container }: DatasetPart & { kind: 'system' }): TreeNode[] {
  const inside = all.filter(({ dataset }) => dataset.namespace === namespace);
  const containers = groupsOf(inside, ({ dataset }) => containerOf(dataset));
  if (container !== undefined) return datasetNodes(inside.filter(({ dataset }) => containerOf(dataset) === container));
  if (inside.length <= MAX_UNDIVIDED || containers.length === 1) return datasetNodes(inside);

  const isFolder = (group: [UsedDataset, ...UsedDataset[]]): boolean =>
    group.length > 1 && containerOf(group[0].dataset) !== '';
  const folders = containers.filter(isFolder).map((group): TreeNode => {
    const label = containerOf(group[0].dataset);
    const id = nodeId({ kind: 'system', namespace, container: label });
    return {
      id,
      kind: 'folder-of-datasets',
      label,
      description: count(group.length, 'dataset'),
      children: 'collapsed',
    };
  });
  return [...folders.sort(byLabel), ...datasetNodes(containers.filter((group) => !isFolder(group)).flat())];
}

/** A table's database and schema, or a file's folder. */
function containerOf(dataset: Dataset): string {
  return dataset.name.slice(0, Math.max(0, dataset.name.length - shortName(dataset).length - 1));
}

function datasetNodes(all: UsedDataset[]): TreeNode[] {
  const nodes = all.map(({ dataset, writers, readers }): TreeNode => ({
    id: nodeId({ kind: 'dataset', key: dataset.key }),
    kind: dataset.kind,
    label: shortName(dataset),
    description: dotted(
      containerOf(dataset),
      writers.length > 0 && count(writers.length, 'writer'),
      readers.length > 0 && count(readers.length, 'reader'),
    ),
    detail: [withNamespace(dataset.name, dataset.namespace), ...dataset.notes].join('\n'),
    children: 'collapsed',
    ref: { dataset: fullName(dataset) },
  }));
  return nodes.sort(byLabel);
}

function groupNodes(used: UsedDataset): TreeNode[] {
  const { key } = used.dataset;
  const groups = [
    { part: 'writers', kind: 'inputs', label: 'Written by', size: used.writers.length, noun: 'job' },
    { part: 'readers', kind: 'outputs', label: 'Read by', size: used.readers.length, noun: 'job' },
    { part: 'dataset-columns', kind: 'columns', label: 'Columns', size: columnsOf(used).length, noun: 'column' },
  ] as const;
  return groups.map(({ part, kind, label, size, noun }) => ({
    id: nodeId({ kind: part, key }),
    kind,
    label,
    description: size === 0 ? `no known ${noun}` : String(size),
    children: size === 0 ? 'none' : size <= MAX_UNDIVIDED ? 'expanded' : 'collapsed',
  }));
}

function columnNodes(used: UsedDataset, links: Links): TreeNode[] {
  const { dataset } = used;
  return columnsOf(used).map(({ name, type, comment }) => {
    const place = mainPlace(used, name);
    return {
      id: nodeId({ kind: 'dataset-column', key: dataset.key, column: name }),
      kind: 'column',
      label: name,
      description: type,
      detail: comment,
      location: place && links.location(place),
      children: 'collapsed',
      ref: { dataset: fullName(dataset), column: name },
    };
  });
}

function accessNodes(accesses: Access[], parent: DatasetPart, links: Links): TreeNode[] {
  const nodes = accesses.slice(0, MAX_ACCESSES).map(({ lineage, role, component, place, isWholesale }) => ({
    kind: 'access' as const,
    label: lineage.job.name,
    description: dotted(parent.kind === 'dataset-column' && `${role} ${isWholesale ? 'all columns' : 'it'}`, component),
    detail: `${lineage.job.project}/${lineage.job.folder}`,
    location: links.location(place),
  }));
  const rest = accesses.length - nodes.length;
  const more = { kind: 'access' as const, label: `and ${rest} more`, description: 'Find All References lists them' };
  return [...nodes, ...(rest > 0 ? [more] : [])].map((node, at) => ({
    ...node,
    id: `${at} ${nodeId(parent)}`,
    children: 'none',
  }));
}
