import { ConfigurationTarget, workspace } from 'vscode';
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
