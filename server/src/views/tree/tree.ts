import { groupsOf } from '../../model/collections';
import type { JobIdentity, JobLineage } from '../../model/job-lineage';
import { nameOf } from '../../model/paths';
import { count, dotted } from '../../model/text';
import { jobCoverage } from '../../model/wording';
import { uriOf } from '../../protocol/uris';
import type { TreeNode } from '../../protocol/workspace';
import type { ProjectSummary, Workspace } from '../../workspace/workspace';
import type { Links } from '../editor/links';
import { datasetChildren } from './dataset-nodes';
import { jobChildren } from './job-nodes';
import { byLabel, nodeId, parseNodeId } from './node';

/** Projects, their folders and their jobs. Listing them analyses nothing. */
export function children(workspace: Workspace, links: Links, parent: string | undefined): TreeNode[] {
  if (parent === undefined) {
    const projects = workspace.projects();
    return projects.map((project) => projectNode(project, projects, workspace.pathOf(project.root)));
  }
  const node = parseNodeId(parent);
  if (node.kind === 'folder') {
    const project = workspace.projects().find(({ root }) => root === node.root);
    return project ? folderChildren(workspace, project, node.folder) : [];
  }
  if (!('file' in node)) return datasetChildren(workspace, links, node);
  const view = workspace.view(node.file);
  return view?.kind === 'job' ? jobChildren(view.lineage, node, links) : [];
}

function projectNode(project: ProjectSummary, all: ProjectSummary[], path: string): TreeNode {
  const { name, root, jobs } = project;
  const hasNamesake = all.some((other) => other !== project && other.name === name);
  // Studio does not show the `process` folder either.
  const top = jobs.every((job) => /^process(?:\/|$)/.test(job.folder)) ? 'process' : '';
  return {
    id: nodeId({ kind: 'folder', root, folder: top }),
    kind: 'project',
    label: name,
    description: dotted(count(jobs.length, 'job'), hasNamesake && nameOf(root)),
    detail: path,
    children: all.length === 1 ? 'expanded' : 'collapsed',
    uri: uriOf(path),
  };
}

function folderChildren(workspace: Workspace, { root, jobs }: ProjectSummary, folder: string): TreeNode[] {
  const prefix = folder && `${folder}/`;
  const nextFolder = (job: JobIdentity): string => job.folder.slice(prefix.length).split('/')[0] ?? '';
  const deeper = jobs.filter((job) => job.folder !== folder && job.folder.startsWith(prefix));
  const folders = groupsOf(deeper, nextFolder).map((inside): TreeNode => {
    const label = nextFolder(inside[0]);
    return {
      id: nodeId({ kind: 'folder', root, folder: prefix + label }),
      kind: 'folder',
      label,
      description: count(inside.length, 'job'),
      children: 'collapsed',
      uri: uriOf(workspace.pathOf(`${root}/${prefix}${label}`)),
    };
  });
  const indexed = new Map(workspace.jobs().map((lineage) => [lineage.job.file, lineage]));
  const here = jobs
    .filter((job) => job.folder === folder)
    .map((job) => jobNode(job, indexed.get(job.file), uriOf(workspace.pathOf(job.file))));
  return [...folders.sort(byLabel), ...here.sort(byLabel)];
}

function jobNode({ file, name, version }: JobIdentity, lineage: JobLineage | undefined, uri: string): TreeNode {
  const start = { line: 0, character: 0 };
  return {
    id: nodeId({ kind: 'job', file }),
    kind: 'job',
    label: name,
    description: lineage && summaryOf(lineage),
    detail: dotted(`Version ${version}`, lineage && jobCoverage(lineage)),
    location: { uri, range: { start, end: start } },
    children: 'collapsed',
    uri,
  };
}

function summaryOf({ inputs, outputs, calls }: JobLineage): string {
  const children = new Set(calls.map(({ child }) => child.file)).size;
  const onlyRuns = children > 0 && inputs.length + outputs.length === 0;
  return dotted(!onlyRuns && `${inputs.length} in · ${outputs.length} out`, children > 0 && `runs ${children}`);
}
