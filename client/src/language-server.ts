import { EventEmitter, workspace, type CancellationToken, type Disposable, type LogOutputChannel } from 'vscode';
import {
  CloseAction,
  DidChangeConfigurationNotification,
  ErrorAction,
  LanguageClient,
  State,
  TransportKind,
  WorkDoneProgress,
  type CloseHandlerResult,
  type RequestParam,
  type RequestType,
} from 'vscode-languageclient/node';
import { SCRIPT_EXTENSIONS } from '../../server/src/model/database-object';
import { Refusal } from '../../server/src/model/refusal';
import { messageOf } from '../../server/src/model/text';
import { SHOW_GRAPH } from '../../server/src/protocol/graph';
import {
  ARCHIVE_SCHEME,
  ClientCommand,
  RunsChangedNotification,
  StatusNotification,
  type InitializationOptions,
  type ServerSettings,
  type Status,
} from '../../server/src/protocol/workspace';
import type { Archives } from './archives';
import { notify } from './messages';
import { BoundCommands } from './quick-fix';
import { SECTION, setting, type ContextChoice } from './settings';

export const LANGUAGE = 'talend-item';

/** What a link in a hover may run. */
export const HOVER_COMMANDS = [ClientCommand.open, ClientCommand.copyQuery, ClientCommand.addDefinitions, SHOW_GRAPH];

const MAX_CRASHES = 3;
const CRASH_WINDOW_MS = 3 * 60_000;

/** Runs the server, keeps it told of the settings, and restarts it when it dies. */
export class LanguageServer {
  status: Status | 'starting' | 'stopped' = 'starting';
  private readonly statusChanged = new EventEmitter<void>();
  readonly onDidChangeStatus = this.statusChanged.event;
  private readonly runsChanged = new EventEmitter<void>();
  readonly onDidChangeRuns = this.runsChanged.event;

  private readonly client: LanguageClient;
  private readonly subscriptions: Disposable[];
  private crashes: number[] = [];

  constructor(
    cli: string,
    private readonly archives: Archives,
    private readonly context: ContextChoice,
    private readonly log: LogOutputChannel,
  ) {
    const fixes = new BoundCommands();
    this.client = new LanguageClient(
      SECTION,
      'Talend Lineage',
      {
        module: cli,
        args: setting('cache') === false ? ['lsp', '--no-cache'] : ['lsp'],
        transport: TransportKind.stdio,
      },
      {
        documentSelector: [
          ...['file', ARCHIVE_SCHEME].map((scheme) => ({ scheme, language: LANGUAGE })),
          { scheme: 'file', pattern: '**/talend-lineage.yaml' },
          { scheme: 'file', pattern: `**/*.{${SCRIPT_EXTENSIONS.join()}}` },
        ],
        initializationOptions: (): InitializationOptions => ({ ...this.settings(), clientCommands: true }),
        markdown: {
          isTrusted: {
            enabledCommands: HOVER_COMMANDS,
          },
        },
        outputChannel: log,
        middleware: {
          provideCodeActions: async (document, range, context, token, next) =>
            (await next(document, range, context, token))?.map((action) => fixes.bind(action)),
        },
        errorHandler: { error: () => ({ action: ErrorAction.Continue }), closed: () => this.died() },
      },
    );
    this.subscriptions = [
      fixes,
      this.statusChanged,
      this.runsChanged,
      this.client.onNotification(RunsChangedNotification, () => this.runsChanged.fire()),
      this.client.onNotification(StatusNotification, (status) => this.setStatus(status)),
      this.client.onDidChangeState(({ newState }) => {
        if (newState !== State.Running) this.setStatus(newState === State.Starting ? 'starting' : 'stopped');
      }),
      archives.onDidChange(() => this.sendSettings()),
      context.onDidChange(() => this.sendSettings()),
      workspace.onDidChangeConfiguration(async (change) => {
        const isForServer = ['context', 'contextFolders', 'definitions', 'runs'].some((key) =>
          change.affectsConfiguration(`${SECTION}.${key}`),
        );
        if (isForServer) await this.sendSettings();
      }),
    ];
  }

  /** The client library reports a failure to start, and the status bar offers another try. */
  async start(): Promise<void> {
    await this.client.start().catch((error: unknown) => this.log.error(messageOf(error)));
  }

  async restart(): Promise<void> {
    this.crashes = [];
    if (this.client.isRunning()) await this.client.stop().catch((error: unknown) => this.log.warn(messageOf(error)));
    await this.start();
  }

  async request<Params, Result>(
    type: RequestType<Params, Result, void>,
    params: RequestParam<Params>,
    cancelling?: CancellationToken,
  ): Promise<Result> {
    if (this.status === 'stopped') {
      throw new Refusal('The language server has stopped. Run "Talend Lineage: Restart the language server".');
    }
    return this.client.sendRequest(type, params, cancelling);
  }

  onProgress(token: string, show: (message: string | undefined) => void): Disposable {
    return this.client.onProgress(WorkDoneProgress.type, token, ({ message }) => show(message));
  }

  /** Holds across restarts. */
  answer<Params, Result>(
    type: RequestType<Params, Result, void>,
    handler: (params: Params) => Promise<Result>,
  ): Disposable {
    return this.client.onRequest(type.method, handler);
  }

  async stop(): Promise<void> {
    for (const each of this.subscriptions) each.dispose();
    if (this.client.isRunning()) await this.client.stop();
  }

  private settings(): ServerSettings {
    return {
      context: this.context.name,
      contextFolders: setting('contextFolders'),
      definitions: setting('definitions'),
      archives: this.archives.paths(),
      runs: {
        statsFiles: setting('runs.statsFiles'),
        meterFiles: setting('runs.meterFiles'),
        timeZone: setting('runs.timeZone'),
        fromMarquez: setting('runs.fromMarquez'),
      },
    };
  }

  private async sendSettings(): Promise<void> {
    if (this.status === 'stopped') return;
    const settings = { [SECTION]: this.settings() };
    await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings });
  }

  private setStatus(status: LanguageServer['status']): void {
    this.status = status;
    this.statusChanged.fire();
  }

  private died(): CloseHandlerResult {
    const now = Date.now();
    this.crashes = [...this.crashes.filter((time) => now - time < CRASH_WINDOW_MS), now];
    const showLog = { 'Show log': () => this.log.show() };
    if (this.crashes.length <= MAX_CRASHES) {
      notify('warning', 'The Talend Lineage server stopped unexpectedly, and is being restarted.', showLog);
      return { action: CloseAction.Restart, handled: true };
    }
    notify('error', 'The Talend Lineage server keeps stopping, and was not restarted again.', {
      Restart: () => this.restart(),
      ...showLog,
    });
    return { action: CloseAction.DoNotRestart, handled: true };
  }
}
