import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { commands, Disposable, Uri, ViewColumn, window, workspace, type TextDocument, type WebviewPanel } from 'vscode';
import type { Location, Position } from 'vscode-languageclient';
import { Refusal } from '../../../server/src/model/refusal';
import { messageOf } from '../../../server/src/model/text';
import type { GraphSubject } from '../../../server/src/protocol/graph';
import type { TreeNode } from '../../../server/src/protocol/workspace';
import { LANGUAGE } from '../language-server';
import { activeJob, JOB_VIEW, openLocation } from '../navigation';
import { GraphPanel, type KeptPanel } from './panel';
import type { Services } from './source';
import { readViewFile } from './view-file';

const PANEL = 'talendLineage.graph';
const VIEW_EDITOR = 'talendLineage.savedView';

/** What a lens or a hover, a menu on a file, or the side view passes. */
export type GraphTarget = GraphSubject | Uri | TreeNode;

/** The graph's panel, and its editors for job files and view files. */
export class Graphs implements Disposable {
  private shared?: GraphPanel;
  /** By URI: the job views that are open, and where those that are opening are to begin. */
  private readonly jobViews = new Map<string, GraphPanel>();
  private readonly beginnings = new Map<string, Position>();
  private readonly registrations: Disposable;

  constructor(private readonly services: Services & { dist: Uri }) {
    const options = { webviewOptions: { retainContextWhenHidden: true } };
    this.registrations = Disposable.from(
      window.registerWebviewPanelSerializer(PANEL, {
        deserializeWebviewPanel: async (panel, kept?: KeptPanel) => {
          const graph = this.share(panel);
          if (kept) graph.resume(kept);
        },
      }),
      window.registerCustomEditorProvider(
        JOB_VIEW,
        { resolveCustomTextEditor: (document, panel) => this.editJob(document, panel) },
        options,
      ),
      window.registerCustomEditorProvider(
        VIEW_EDITOR,
        { resolveCustomTextEditor: (document, panel) => this.editView(document, panel) },
        options,
      ),
    );
  }

  /** Without a target: what is under the cursor, or else an overview. */
  async show(target?: GraphTarget): Promise<void> {
    const subject = subjectOf(target);
    const graph =
      this.shared ??
      this.share(window.createWebviewPanel(PANEL, 'Lineage', besideText(), { retainContextWhenHidden: true }));
    graph.panel.reveal();
    if (!subject || (await graph.begin(subject))) return;
    throw new Refusal(
      subject.dataset === undefined ? noJob(Uri.parse(subject.uri ?? '')) : `No indexed job uses ${subject.dataset}.`,
    );
  }

  async showInside(target?: GraphTarget): Promise<void> {
    const uri = subjectOf(target)?.uri;
    if (!uri) throw new Refusal("Open a job's .item file first.");
    await commands.executeCommand('vscode.openWith', Uri.parse(uri), JOB_VIEW);
  }

  /** Shows a column's path or a component in the job view. A view's definition is SQL, and opens as text. */
  async showLocation(location: Location): Promise<void> {
    const file = Uri.parse(location.uri);
    if (!/\.item$/i.test(file.path)) return openLocation(location);
    const [uri, position] = [file.toString(), location.range.start];
    const open = this.jobViews.get(uri);
    if (!open) this.beginnings.set(uri, position);
    await commands.executeCommand('vscode.openWith', file, JOB_VIEW, {
      viewColumn: open?.panel.viewColumn,
      preview: true,
    });
    await open?.begin({ uri, position }, true);
  }

  /** Shows a place's hover. In a text that is not open yet, the arriving lenses would close it, so the job view stands in. */
  async explain(location: Location | undefined): Promise<void> {
    if (!location) return;
    const uri = Uri.parse(location.uri).toString();
    const open = window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri);
    if (!open) return this.showLocation(location);
    await openLocation(location, open.viewColumn);
    await commands.executeCommand('editor.action.showHover', { focus: 'noAutoFocus' });
  }

  /** The panel stays open, so that the editor brings it back after a reload. */
  dispose(): void {
    this.registrations.dispose();
  }

  private share(panel: WebviewPanel): GraphPanel {
    // A tab from before a reload wakes only when it is chosen, and another may have been opened meanwhile.
    this.shared?.panel.dispose();
    panel.onDidDispose(() => (this.shared = undefined));
    return (this.shared = new GraphPanel(panel, this.services, 'panel'));
  }

  private editJob({ uri }: TextDocument, panel: WebviewPanel): void {
    const graph = new GraphPanel(panel, this.services, 'job view');
    const subject = { uri: uri.toString(), position: this.beginnings.get(uri.toString()) };
    this.beginnings.delete(subject.uri);
    this.jobViews.set(subject.uri, graph);
    // One try at a time, since a second start would undo what the user has chosen after the first.
    let hasBegun = Promise.resolve(false);
    const tryToBegin = async (): Promise<boolean> => {
      const isShown = await graph.begin(subject, true).catch(() => false);
      if (!isShown) graph.fail(noJob(uri));
      return isShown;
    };
    const begin = (): void => void (hasBegun = hasBegun.then((has) => has || tryToBegin()));
    graph.fail('Reading the job…');
    // A file that is broken now may be mended.
    const subscription = this.services.server.onDidChangeStatus(begin);
    panel.onDidDispose(() => {
      subscription.dispose();
      if (this.jobViews.get(subject.uri) === graph) this.jobViews.delete(subject.uri);
    });
    begin();
  }

  private async editView(document: TextDocument, panel: WebviewPanel): Promise<void> {
    const graph = new GraphPanel(panel, this.services, 'view file');
    graph.viewFile = document.uri;
    const load = async (): Promise<void> => {
      try {
        const saved = readViewFile(document.uri.fsPath, document.getText());
        if (saved.source.kind === 'export') await assertInWorkspace(saved.source.folder);
        graph.restore(saved);
      } catch (error) {
        graph.fail(`${messageOf(error)} To edit the file, run "View: Reopen Editor With…".`);
      }
    };
    const subscription = workspace.onDidChangeTextDocument(
      (change) => change.document === document && change.contentChanges.length > 0 && load(),
    );
    panel.onDidDispose(() => subscription.dispose());
    await load();
  }
}

function noJob(file: Uri): string {
  return `${path.posix.basename(file.path)} is no job or joblet that can be read. The Problems view may say why.`;
}

function besideText(): ViewColumn {
  return window.activeTextEditor || activeJob() ? ViewColumn.Beside : ViewColumn.Active;
}

function subjectOf(target: GraphTarget | undefined): GraphSubject | undefined {
  if (target instanceof Uri) return { uri: target.toString() };
  if (target && 'children' in target) return subjectOfNode(target);
  const editor = window.activeTextEditor;
  const job = activeJob();
  if (target || editor?.document.languageId !== LANGUAGE) return target ?? (job && { uri: job.toString() });
  const { line, character } = editor.selection.active;
  return { uri: editor.document.uri.toString(), position: { line, character } };
}

/** The view's own button passes whichever node has the focus, and a folder or a heading is no subject. */
function subjectOfNode({ ref, location }: TreeNode): GraphSubject | undefined {
  return ref ?? (location && { uri: location.uri, position: location.range.start });
}

/** A view file comes with a repository, which must not make us read anything outside it. */
async function assertInWorkspace(folder: string): Promise<void> {
  const isInside = (root: string, inner: string): boolean => {
    const relative = path.relative(root, inner);
    return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
  };
  const root = workspace.workspaceFolders?.map(({ uri }) => uri.fsPath).find((each) => isInside(each, folder));
  const real = root && (await realpath(folder).catch(() => undefined));
  if (root && !real)
    throw new Error(
      `The view's export folder ${workspace.asRelativePath(folder)} does not exist. Export the events there first.`,
    );
  if (!root || !real || !isInside(await realpath(root), real))
    throw new Error("The view's export folder lies outside the workspace, so it is not read.");
}
