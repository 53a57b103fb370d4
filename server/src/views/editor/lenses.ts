import type { CodeLens, Command } from 'vscode-languageserver';
import { distinct } from '../../model/collections';
import type { Dataset } from '../../model/dataset';
import type { LastRun } from '../../model/facets';
import type { ComponentLineage, JobLineage } from '../../model/job-lineage';
import { withNamespace } from '../../model/names';
import type { Place } from '../../model/place';
import { count } from '../../model/text';
import { coverage, describeDuration, jobCoverage } from '../../model/wording';
import { SHOW_GRAPH } from '../../protocol/graph';
import { SHOW_JOB_VIEW } from '../../protocol/job-view';
import { ClientCommand } from '../../protocol/workspace';
import type { Workspace } from '../../workspace/workspace';
import { originsOfAll } from '../navigation/steps';
import { nodeId, type NodeRef } from '../tree/node';
import type { Links } from './links';
import { whyNotEmitted, type JobFileView } from './standing';

interface Lens extends Command {
  place: Place;
}

export function lenses(
  workspace: Workspace,
  links: Links,
  file: string,
  lastRunOf: (job: JobLineage) => LastRun | undefined,
): CodeLens[] {
  const view = workspace.view(file);
  if (view?.kind !== 'job') return [];
  const inFile = view.lineage.components.filter(({ place }) => place.file === file);
  // A joblet that one job uses twice has each of its components twice.
  const components = distinct(inFile, ({ place }) => String(place.start));
  const all = [
    ...(view.lineage.place.file === file ? jobLenses(view, file, links) : []),
    ...lastRunLenses(view, lastRunOf),
    ...components.flatMap((component) => [...datasetLenses(component, links), ...mapperLenses(component, file)]),
  ];
  return all.map(({ place, title, ...command }) => ({
    range: workspace.rangeOf({ ...place, end: place.start }),
    command: { ...(links.hasClientCommands ? command : { command: '' }), title: withoutIcons(title) },
  }));
}

function jobLenses(view: JobFileView, file: string, links: Links): Lens[] {
  const { job, place, inputs, outputs } = view.lineage;
  const result = [
    pickLens(place, count(inputs.length, 'input'), `Inputs of ${job.name}`, { kind: 'inputs', file }),
    pickLens(place, count(outputs.length, 'output'), `Outputs of ${job.name}`, { kind: 'outputs', file }),
  ];
  const children = distinct(view.lineage.calls, ({ child }) => child.file);
  if (children.length > 0) {
    result.push(
      pickLens(place, count(children.length, 'child job'), `Jobs run by ${job.name}`, { kind: 'calls', file }),
    );
  }
  if (outputs.some((output) => output.columns.length > 0)) {
    result.push(pickLens(place, jobCoverage(view.lineage), `Output columns of ${job.name}`, { kind: 'columns', file }));
  }
  if (links.hasClientCommands) {
    result.push({ place, title: 'Job view', command: SHOW_JOB_VIEW, arguments: [{ uri: links.uriOf(file) }] });
    result.push({ place, title: 'Show graph', command: SHOW_GRAPH, arguments: [{ uri: links.uriOf(file) }] });
  }
  const reason = whyNotEmitted(view);
  if (reason) {
    result.push(explainLens(place, `Not emitted: ${reason}`, links));
  } else if (links.hasClientCommands) {
    result.push({
      place,
      title: 'Emit lineage to Marquez',
      command: ClientCommand.emit,
      arguments: [links.uriOf(file)],
    });
  }
  if (view.isProvisional) result.push(explainLens(place, 'Provisional while indexing', links));
  return result;
}

function lastRunLenses(
  { lineage, standing }: JobFileView,
  lastRunOf: (job: JobLineage) => LastRun | undefined,
): Lens[] {
  const run = standing === 'current' ? lastRunOf(lineage) : undefined;
  const context = run?.context ? ` in ${run.context}` : '';
  return run ? [{ place: lineage.place, title: `Last run${context}: ${describeRun(run)}`, command: '' }] : [];
}

function datasetLenses({ place, connection, reads, writes }: ComponentLineage, links: Links): Lens[] {
  const titles = [
    connection && `Connects to ${connection.namespace} ${connection.database ?? ''}`.trim(),
    datasetsTitle('Reads', reads),
    datasetsTitle('Writes', writes),
  ];
  return titles.flatMap((title) => (title ? explainLens(place, title, links) : []));
}

function datasetsTitle(verb: string, [first, ...others]: Dataset[]): string | undefined {
  return (
    first &&
    `${verb} ${withNamespace(first.name, first.namespace)}${others.length > 0 ? ` and ${others.length} more` : ''}`
  );
}

function mapperLenses({ name: component, flows }: ComponentLineage, file: string): Lens[] {
  return flows.flatMap(({ name: flow, role, place, columns }) => {
    if (role !== 'output' || !place) return [];
    const title = `${flow}: ${coverage(columns.map(({ steps }) => originsOfAll(steps)))}`;
    return pickLens(place, title, `Columns of ${flow} in ${component}`, { kind: 'flow', file, component, flow });
  });
}

function pickLens(place: Place, title: string, heading: string, node: NodeRef): Lens {
  return { place, title, command: ClientCommand.pick, arguments: [heading, nodeId(node)] };
}

function explainLens(place: Place, title: string, links: Links): Lens {
  return { place, title, command: ClientCommand.explain, arguments: [links.location(place)] };
}

/** VS Code draws `$(name)` in a title as an icon. */
function withoutIcons(title: string): string {
  return title.replace(/\s+/g, ' ').replace(/\$\([\w~-]+\)/g, '\\$&');
}

/** `failed 2024-01-31 23:59, 1 min 5 s, 1,200 rows`, in this machine's time zone. */
export function describeRun({ status, startTime, durationMs, rowCount }: LastRun): string {
  const start = new Date(startTime);
  const local = new Date(start.getTime() - start.getTimezoneOffset() * 60_000).toISOString();
  return [
    `${status === 'running' ? 'running since' : status} ${local.slice(0, 10)} ${local.slice(11, 16)}`,
    ...(durationMs === undefined ? [] : [describeDuration(durationMs)]),
    ...(rowCount === undefined ? [] : [`${rowCount.toLocaleString('en-US')} row${rowCount === 1 ? '' : 's'}`]),
  ].join(', ');
}
