import { ConfigurationTarget, EventEmitter, workspace, type Memento } from 'vscode';
import type { TargetName } from '../../server/src/model/event';

export const SECTION = 'talendLineage';

/** As the manifest declares them. */
interface Settings {
  cache: boolean;
  context: string;
  contextFolders: string[];
  definitions: string[];
  nestChildJobs: boolean;
  'runs.statsFiles': string[];
  'runs.meterFiles': string[];
  'runs.timeZone': string;
  'runs.fromMarquez': boolean;
  'marquez.url': string;
  'marquez.webUrl': string;
  'delivery.target': TargetName;
  'delivery.apiKeyHeader': string;
  'delivery.headers': Record<string, string>;
  'delivery.timeoutSeconds': number;
  'delivery.retries': number;
  'delivery.caFile': string;
  'delivery.changedOnly': boolean;
  'delivery.askFirst': 'whenInDoubt' | 'always' | 'never';
}

export function setting<Key extends keyof Settings>(key: Key): Settings[Key] | undefined {
  return workspace.getConfiguration(SECTION).get(key);
}

/** Writes a user setting, so that no file appears in the repository, unless the workspace already sets this one. */
export async function saveSetting<Key extends keyof Settings>(
  key: Key,
  value: Settings[Key] | undefined,
): Promise<void> {
  const configuration = workspace.getConfiguration(SECTION);
  const isInWorkspace = configuration.inspect(key)?.workspaceValue !== undefined;
  await configuration.update(key, value, isInWorkspace ? ConfigurationTarget.Workspace : ConfigurationTarget.Global);
}

/**
 * The Talend context that the user chose for this workspace. The editor keeps it, so that no file appears in the
 * repository. It outranks the user's setting, and gives way to the workspace's own.
 */
export class ContextChoice {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly state: Memento) {}

  get name(): string | undefined {
    return this.workspaceSetting() ?? this.state.get<string>('context') ?? setting('context');
  }

  async choose(name: string): Promise<void> {
    if (this.workspaceSetting() !== undefined) return saveSetting('context', name);
    await this.state.update('context', name);
    this.changed.fire();
  }

  private workspaceSetting(): string | undefined {
    return workspace.getConfiguration(SECTION).inspect<string>('context')?.workspaceValue;
  }
}
