import { randomUUID } from 'node:crypto';
import { commands, Disposable, Uri, ViewColumn, window, type Webview, type WebviewPanel } from 'vscode';
import type { Location } from 'vscode-languageclient';
import { emptyPicture } from '../../../server/src/model/picture';
import { messageOf } from '../../../server/src/model/text';
import { DEFAULT_VIEW, focusedOn, type View } from '../../../server/src/model/view';
import { GraphStartRequest, LocateRequest, type GraphSubject } from '../../../server/src/protocol/graph';
import { CardAtRequest, ColumnLineageRequest, SheetRequest } from '../../../server/src/protocol/job-view';
import { ClientCommand } from '../../../server/src/protocol/workspace';
import { HOVER_COMMANDS, LANGUAGE } from '../language-server';
import { notify } from '../messages';
import { activeJob, openLocation } from '../navigation';
import type { FromWebview, Question, ToWebview } from './messages';
import { saveImage, saveView } from './saving';
import { askSource, Source, type Services } from './source';
import type { SavedView, SourceChoice } from './view-file';

/** What the shared panel needs to come back after a reload of the window. */
export interface KeptPanel extends SavedView {
  uri?: string;
  followed?: string;
  isFollowing: boolean;
}

/** One webview of the graph: the shared panel, or an editor of a job or a view file. */
export class GraphPanel {
  /** The view file that it shows. */
  viewFile?: Uri;
  private view = DEFAULT_VIEW;
  private inspected?: string;
  private source: Source;
  /** Shown in place of a picture. */
  private fault?: string;
  /** The file that the view began at, and the one that was last in the text editor. */
  private uri?: string;
  private followed?: string;
  private isFollowing: boolean;
  private isReady = false;
  private isClosed = false;

  constructor(
    readonly panel: WebviewPanel,
    private readonly services: Services & { dist: Uri },
    private readonly role: 'panel' | 'job view' | 'view file',
  ) {
    this.isFollowing = role === 'panel';
    this.followed = window.activeTextEditor?.document.uri.toString();
    this.source = this.sourceFor({ kind: 'workspace' });
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [services.dist] };
    panel.webview.html = pageOf(panel.webview, services.dist);
    const reporting = (work: Promise<unknown>): void =>
      void work.catch((error: unknown) => notify('warning', messageOf(error)));
    const subscriptions = Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromWebview) => reporting(this.receive(message))),
      panel.onDidChangeViewState(() => this.refresh()),
      window.onDidChangeActiveTextEditor(() => reporting(this.follow())),
      window.tabGroups.onDidChangeTabs(() => reporting(this.follow())),
    );
    panel.onDidDispose(() => {
      this.isClosed = true;
      subscriptions.dispose();
      this.source.dispose();
    });
  }

  /** Tells whether the subject is something that can be shown. */
  async begin(subject: GraphSubject, inside?: boolean): Promise<boolean> {
    const start = await this.services.server.request(GraphStartRequest, subject);
    if (!start) return false;
    const { uri, position } = subject;
    // A place that is no column's shows its component.
    const card =
      inside && uri && position && !start.selected
        ? await this.services.server.request(CardAtRequest, { textDocument: { uri }, position })
        : undefined;
    this.uri = uri;
    this.show(
      { ...focusedOn(this.view, start.focus, start.selected), inside: inside ?? start.inside },
      card ?? undefined,
    );
    return true;
  }

  restore({ view, source }: SavedView): void {
    this.useSource(source);
    this.show(view);
  }

  resume({ view, source, uri, followed, isFollowing }: KeptPanel): void {
    this.uri = uri;
    this.followed = followed;
    this.isFollowing = isFollowing;
    // It may have been kept by a version whose views had fewer keys.
    this.restore({ view: { ...DEFAULT_VIEW, ...view }, source });
  }

  fail(fault: string): void {
    this.fault = fault;
    this.refresh();
  }

  private show(view: View, inspected?: string): void {
    this.fault = undefined;
    this.view = view;
    this.inspected = inspected;
    this.post({ type: 'show', view, inspected });
  }

  private async receive(message: FromWebview): Promise<void> {
    switch (message.type) {
      case 'ready':
        this.isReady = true;
        this.postState();
        return this.post({ type: 'show', view: this.view, inspected: this.inspected });
      case 'picture':
      case 'sheet':
      case 'lineage':
      case 'search': {
        const answer = await this.answer(message).then(
          (result) => ({ result }),
          (error: unknown) => ({ fault: messageOf(error) }),
        );
        return this.post({ type: 'answer', id: message.id, ...answer });
      }
      case 'shown':
        this.view = message.view;
        if (this.role === 'panel' && !this.isClosed) this.panel.title = `Lineage: ${message.title}`;
        return this.keep();
      case 'open':
        return this.open(await this.services.server.request(LocateRequest, message.place));
      case 'run':
        return this.run(message.command, message.values);
      case 'saveImage':
        return saveImage(message.image);
      case 'saveView':
        return saveView({ view: message.view, source: this.source.choice }, message.title, this.viewFile);
      case 'chooseSource':
        return this.chooseSource();
      case 'toggleFollowing':
        this.isFollowing = !this.isFollowing;
        this.followed = undefined;
        this.postState();
        this.keep();
        return this.follow();
    }
  }

  private async answer(question: Question): Promise<unknown> {
    const params = { view: question.view, uri: this.uri, isPathAlone: this.role !== 'job view' };
    const { server } = this.services;
    if (question.type === 'sheet') return server.request(SheetRequest, { ...question, ...params });
    if (question.type === 'lineage') return server.request(ColumnLineageRequest, { ...question, ...params });
    if (question.type === 'search') return this.source.search(question.text, params);
    return this.fault === undefined ? this.source.picture(params) : emptyPicture(this.fault);
  }

  private async chooseSource(): Promise<void> {
    const choice = await askSource();
    if (!choice || this.isClosed) return;
    this.useSource(choice);
    this.show({ ...this.view, inside: false });
  }

  private useSource(choice: SourceChoice): void {
    this.source.dispose();
    this.source = this.sourceFor(choice);
    this.postState();
  }

  private sourceFor(choice: SourceChoice): Source {
    const source = new Source(choice, this.services);
    source.onDidChange(() => this.refresh());
    return source;
  }

  private refresh(): void {
    if (!this.isClosed && this.panel.visible) this.post({ type: 'refresh' });
  }

  private async follow(): Promise<void> {
    const editors = [window.activeTextEditor, ...(this.followed ? [] : window.visibleTextEditors)];
    const inText = editors.find((editor) => editor?.document.languageId === LANGUAGE)?.document.uri;
    const uri = (activeJob() ?? inText)?.toString();
    if (!this.isFollowing || uri === undefined || uri === this.followed) return;
    this.followed = uri;
    await this.begin({ uri }, this.view.inside || undefined);
  }

  /** The webview may run what a hover or a quick fix may, and nothing else. */
  private async run(command: string, values: unknown[]): Promise<void> {
    if (command === ClientCommand.open) await this.open(values[0] as Location);
    else if ([...HOVER_COMMANDS, ClientCommand.fix].includes(command))
      await commands.executeCommand(command, ...values);
  }

  /** Beside the graph, which stays as it is. */
  private async open(location: Location): Promise<void> {
    this.followed = Uri.parse(location.uri).toString();
    const other = window.tabGroups.all.find(({ viewColumn }) => viewColumn !== this.panel.viewColumn);
    await openLocation(location, other?.viewColumn ?? ViewColumn.Beside);
  }

  /** An editor comes back from its file. */
  private keep(): void {
    const { view, uri, followed, isFollowing } = this;
    const kept: KeptPanel = { view, source: this.source.choice, uri, followed, isFollowing };
    if (this.role === 'panel') this.post({ type: 'keep', kept });
  }

  private postState(): void {
    this.post({ type: 'state', state: { source: this.source.label, isFollowing: this.isFollowing } });
  }

  private post(message: ToWebview): void {
    if (this.isReady && !this.isClosed) void this.panel.webview.postMessage(message);
  }
}

/** It holds nothing from a job. Images are allowed as data, since a PNG is drawn from one. */
export function pageOf(webview: Webview, dist: Uri): string {
  const asset = (name: string): Uri => webview.asWebviewUri(Uri.joinPath(dist, name));
  const nonce = randomUUID();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="stylesheet" nonce="${nonce}" href="${asset('graph-webview.css')}">
<title>Lineage</title>
</head>
<body class="tl-page"><script nonce="${nonce}" src="${asset('graph-webview.js')}"></script></body>
</html>`;
}
