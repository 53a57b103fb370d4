import { findTag, findTags } from './properties';
import { isSecretName, redact } from './secrets';

export interface ProjectDetails {
  studioVersion?: string;
  /** Logins by `xmi:id`. */
  users: Map<string, string>;
  /** The technical labels of the projects that it refers to. */
  references: string[];
  /** Free of secrets, such as the password of a database that holds the context. */
  implicitContext: Map<string, string>;
}

const PROJECT_TAG = /<((?:\w+:)?Project)\s/;

/** The project's technical label, which Java sees as `projectName`. The start of `talend.project` is enough. */
export function readProjectLabel(text: string): string | undefined {
  return findTag('', text, PROJECT_TAG)?.value('technicalLabel') || undefined;
}

/** Scans `talend.project`, most of which is a long list of migration tasks. */
export function readProject(text: string): ProjectDetails {
  const users = findTags('', text, /<((?:\w+:)?User)\s/g);
  const references = findTags('', text, /<(referencedProject)\s/g).map((tag) => tag.value('href') ?? '');
  const start = text.indexOf('<implicitContextSettings');
  const end = text.indexOf('</implicitContextSettings');
  const settings = findTags('', start < end ? text.slice(start, end) : '', /<(elementParameter)\s/g);
  return {
    studioVersion: findTag('', text, PROJECT_TAG)?.value('productVersion'),
    users: new Map(users.map((user) => [user.value('xmi:id') ?? '', user.value('login') ?? ''])),
    references: references.flatMap((href) => /([^/]+)\/talend\.project/.exec(href)?.[1] ?? []),
    implicitContext: withoutSecrets(settings.map((tag) => [tag.value('name') ?? '', tag.value('value') ?? ''])),
  };
}

/** The implicit context settings in `.settings/project.settings`. Undefined if the file is not JSON. */
export function readProjectSettings(text: string): Map<string, string> | undefined {
  const json = parseJson(text);
  if (json === undefined) return undefined;
  const settings = listAt(json, 'implicitContextSettings', 'parameters', 'elementParameter');
  return withoutSecrets(settings.map((setting) => [stringAt(setting, 'name'), stringAt(setting, 'value')]));
}

/** The technical labels in `.settings/reference_projects.settings`. Undefined if the file is not JSON. */
export function readReferenceSettings(text: string): string[] | undefined {
  const json = parseJson(text);
  if (json === undefined) return undefined;
  return listAt(json, 'reference_projects').flatMap((reference) => stringAt(reference, 'project') || []);
}

function withoutSecrets(settings: [name: string, value: string][]): Map<string, string> {
  return new Map(settings.flatMap(([name, value]) => (isSecretName(name) ? [] : [[name, redact(value)] as const])));
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.trim() || '{}');
  } catch {
    return undefined;
  }
}

function valueAt(json: unknown, keys: string[]): unknown {
  return keys.reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], json);
}

function listAt(json: unknown, ...keys: string[]): unknown[] {
  const value = valueAt(json, keys);
  return Array.isArray(value) ? value : [];
}

function stringAt(json: unknown, key: string): string {
  const value = valueAt(json, [key]);
  return typeof value === 'string' ? value : '';
}
