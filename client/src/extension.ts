import { commands, Uri, window, type ExtensionContext, type LogOutputChannel } from 'vscode';
import type { Location } from 'vscode-languageclient';
import { Refusal } from '../../server/src/model/refusal';
import { messageOf } from '../../server/src/model/text';
import { SHOW_GRAPH } from '../../server/src/protocol/graph';
import { SHOW_JOB_VIEW } from '../../server/src/protocol/job-view';
import { ArchiveFaultRequest, ClientCommand, DATASETS_ROOT, type FixParams } from '../../server/src/protocol/workspace';
import { Archives } from './archives';
import { offerToAssistants } from './assistant';
import { compareWithCatalog } from './catalog';
import { addDefinitions, copyCatalogQuery } from './definitions';
import { answerStoredRuns } from './events/destination';
import { emit, sendKept } from './events/emit';
import { exportEvents } from './events/export';
import { Marquez } from './events/marquez';
import { EventPreview } from './events/preview';
import type { ClickedItem } from './events/scope';
import { Graphs, type GraphTarget } from './graph/graphs';
import { writeReport } from './impact/reports';
import { ResultsView, showChanges } from './impact/results-view';
import { trace, traceTag, type TraceTarget } from './impact/trace';
import { findName, showUsages } from './impact/usages';
import { createSideView, OPEN_NODE } from './jobs-view';
import { writeKit } from './kit';
import { LanguageServer } from './language-server';
import { notify } from './messages';
import { openLocation, pickNode } from './navigation';
import { applyFix } from './quick-fix';
import { ContextChoice } from './settings';
import { chooseContext, createStatusBar } from './status-bar';

let running: LanguageServer | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const log = window.createOutputChannel('Talend Lineage', { log: true });
  const archives = new Archives(context.workspaceState);
  const contextChoice = new ContextChoice(context.workspaceState);
  const server = new LanguageServer(context.asAbsolutePath('dist/cli.js'), archives, contextChoice, log);
  const marquez = new Marquez(context.secrets);
  const preview = new EventPreview();
  const results = new ResultsView();
  const graphs = new Graphs({ server, marquez, dist: Uri.joinPath(context.extensionUri, 'dist') });
  running = server;

  const handlers: Record<string, Handler> = {
    [ClientCommand.open]: (location: Location) => openLocation(location),
    [ClientCommand.explain]: (location: Location) => graphs.explain(location),
    [ClientCommand.pick]: async (title: string, node: string) => graphs.explain(await pickNode(server, title, node)),
    [ClientCommand.emit]: forTargets((targets) => emit({ server, marquez, log }, targets)),
    'talendLineage.sendKeptEvents': () => sendKept({ server, marquez, log }),
    'talendLineage.previewEvents': forTargets((targets) => preview.show(server, targets)),
    'talendLineage.exportEvents': forTargets((targets) => exportEvents(server, log, targets)),
    [ClientCommand.fix]: (params: FixParams) => applyFix(server, params),
    [ClientCommand.copyQuery]: (name?: unknown) => copyCatalogQuery(server, name),
    [ClientCommand.addDefinitions]: () => addDefinitions(),
    'talendLineage.compareWithCatalog': () => compareWithCatalog(server, marquez),
    'talendLineage.traceUpstream': (target: TraceTarget) => trace(server, results, 'upstream', target),
    'talendLineage.traceDownstream': (target: TraceTarget) => trace(server, results, 'downstream', target),
    'talendLineage.traceTag': (tag?: unknown) => traceTag(server, results, tag),
    'talendLineage.showChanges': () => showChanges(server, results),
    'talendLineage.copyResults': (format?: unknown) => results.copy(format),
    'talendLineage.refreshResults': () => results.repeat(),
    'talendLineage.clearResults': () => results.clear(),
    'talendLineage.writeMapping': forTargets((targets) => writeReport(server, targets, 'mapping')),
    'talendLineage.writeReport': forTargets((targets) => writeReport(server, targets)),
    'talendLineage.findUsages': (target: TraceTarget) => showUsages(server, results, target),
    'talendLineage.find': (text?: unknown) => findName(server, results, text),
    [SHOW_GRAPH]: (target?: GraphTarget) => graphs.show(target),
    [SHOW_JOB_VIEW]: (target?: GraphTarget) => graphs.showInside(target),
    [OPEN_NODE]: (location: Location) => graphs.showLocation(location),
    'talendLineage.chooseContext': () => chooseContext(server, contextChoice),
    'talendLineage.setMarquezUrl': () => marquez.changeUrl(),
    'talendLineage.setApiKey': () => marquez.changeApiKey(),
    'talendLineage.openArchive': (archive?: Uri) =>
      archives.open(archive, (path) => server.request(ArchiveFaultRequest, { path })),
    'talendLineage.closeArchive': () => archives.close(),
    'talendLineage.writeKit': (folder?: Uri) => writeKit(server, folder),
    'talendLineage.restart': () => server.restart(),
  };
  context.subscriptions.push(
    log,
    preview,
    graphs,
    results,
    createSideView(server, 'talendLineage.jobs'),
    createSideView(server, 'talendLineage.datasets', DATASETS_ROOT),
    createStatusBar(server),
    offerToAssistants(
      context.asAbsolutePath('dist/cli.js'),
      (context.extension.packageJSON as { version: string }).version,
    ),
    answerStoredRuns(server, marquez),
    ...Object.entries(handlers).map(([name, handler]) => commands.registerCommand(name, reportingFaults(handler, log))),
  );
  await server.start();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

type Handler = (...args: never[]) => Promise<unknown>;

/** Menus pass what was clicked, then the whole selection if there is one. */
function forTargets(run: (targets: ClickedItem[]) => Promise<unknown>): Handler {
  return (clicked?: ClickedItem, selection?: unknown) => {
    const isMultiple = Array.isArray(selection) && selection.length > 0;
    return run(isMultiple ? (selection as ClickedItem[]) : clicked ? [clicked] : []);
  };
}

function reportingFaults(handler: Handler, log: LogOutputChannel): Handler {
  return (...args) =>
    handler(...args).catch((error: unknown) => {
      if (error instanceof Refusal) return notify('warning', error.message);
      log.error(error instanceof Error ? error : String(error));
      notify('error', `Talend Lineage: ${messageOf(error)}`, { 'Show log': () => log.show() });
    });
}
