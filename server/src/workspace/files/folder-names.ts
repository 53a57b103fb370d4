import { SCRIPT_EXTENSIONS } from '../../model/database-object';
import type { ItemKind } from '../../talend/scan-item';

/** What the names in a Talend project mean. All are compared in lower case. */

export const PROJECT_FILE = 'talend.project';
export const CONFIGURATION_FILE = 'talend-lineage.yaml';
export const REPLACEMENT_FILE = 'contextreplacement.txt';
export const OVERRIDES_FILE = 'talendexpressionoverrides.csv';
export const SETTINGS_FILES = [CONFIGURATION_FILE, REPLACEMENT_FILE, OVERRIDES_FILE];

const ITEM_FOLDERS = new Map<string, ItemKind>([
  ['process', 'job'],
  ['process_mr', 'job'],
  ['process_storm', 'job'],
  ['joblets', 'joblet'],
  ['joblets_spark', 'joblet'],
  ['joblets_spark_streaming', 'joblet'],
  ['context', 'context-group'],
]);

/** The kind of item that a folder of this name holds, when it lies directly in a project. */
export function kindOfFolder(name: string): ItemKind | undefined {
  return ITEM_FOLDERS.get(name.toLowerCase());
}

/** A `context` folder shows no project: one also stands beside exports, for context files. */
export function showsProject(folderName: string): boolean {
  const kind = kindOfFolder(folderName);
  return kind === 'job' || kind === 'joblet';
}

export function isScriptName(name: string): boolean {
  return SCRIPT_EXTENSIONS.includes(/\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? '');
}

/** Folders of a project whose items are no jobs, but in which a job may look a file up. */
export function isResourceFolder(name: string): boolean {
  return /^(?:code|metadata|maps|structures|resources|routes|routelets|services|businessprocess|tdq_.*|\.settings)$/i.test(
    name,
  );
}

export interface FolderPosition {
  isProject: boolean;
  /** In or below `process` and its like, where users name the folders. */
  holdsItems: boolean;
}

/** Whether a folder is neither searched nor watched, given the folder that holds it. */
export function isSkippedFolder(name: string, parent: FolderPosition): boolean {
  if (/^(?:\.(?!settings$).*|__MACOSX)$/i.test(name)) return true;
  if (parent.isProject) {
    return /^(?:node_modules|poms|target|temp|tests|sqlpatterns|documentations)$/i.test(name);
  }
  return !parent.holdsItems && name === 'node_modules';
}

/** macOS writes a `._` twin of each file into archives and onto foreign disks. */
export function isSkippedFile(name: string): boolean {
  return name.startsWith('._');
}

export function isItemName(name: string): boolean {
  return /\.item$/i.test(name);
}

export function isArchiveName(name: string): boolean {
  return /\.zip$/i.test(name);
}

/** An item's label and version as Studio spells them in `Load_0.1.item`. */
export function parseItemName(name: string): { label: string; version?: string } {
  const [, label = name, version] = /^(.+?)(?:_(\d+\.\d+))?\.(?:item|properties)$/is.exec(name) ?? [];
  return { label: label.normalize('NFC'), version };
}
