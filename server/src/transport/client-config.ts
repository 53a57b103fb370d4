import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { LineCounter, parseDocument } from 'yaml';
import { decode } from '../workspace/files/decode';
import { isSection, readTransport, type Section } from './client-transport';
import type { SendOptions } from './send';

/** What OpenLineage's own clients would take from `openlineage.yml` and the `OPENLINEAGE_*` variables. */
export interface ClientConfig {
  /** Where the address came from, for messages. */
  source: string;
  options?: SendOptions;
  /** Events are switched off. */
  isDisabled?: boolean;
  /** Why it cannot be used. It never quotes a value. */
  fault?: string;
  warnings: string[];
}

export const CLIENT_FILE = 'openlineage.yml';
const NESTED_PREFIX = 'OPENLINEAGE__';

export function isDisabled(environment: NodeJS.ProcessEnv): boolean {
  return environment.OPENLINEAGE_DISABLED?.trim().toLowerCase() === 'true';
}

/**
 * Follows the Python client: the file, then the `OPENLINEAGE__` variables, then `OPENLINEAGE_URL`. `ownFolder` is the
 * working folder, if that is the user's own. Its file is never mixed with the environment, which may hold a key.
 */
export function readClientConfig(environment: NodeJS.ProcessEnv, ownFolder?: string): ClientConfig {
  const warnings: string[] = [];
  const named = environment.OPENLINEAGE_CONFIG || undefined;
  const local = ownFolder && path.join(ownFolder, CLIENT_FILE);
  const file = named ?? [local, path.join(homedir(), '.openlineage', CLIENT_FILE)].find((each) => each && isFile(each));
  let source = file ?? '';
  try {
    const fromFile = file ? readYaml(file).transport : undefined;
    if (fromFile !== undefined && fromFile !== '' && !isSection(fromFile))
      throw new Error('transport should hold keys');
    const inFile = isSection(fromFile) ? fromFile : {};
    const fromVariables = !named && file === local && inFile.url ? {} : nestedVariables(environment).transport;
    const transport = merged(isSection(fromVariables) ? fromVariables : {}, inFile);
    if (!inFile.url && !inFile.type) source = `the ${NESTED_PREFIX}TRANSPORT variables`;
    if (transport.type)
      return { source, warnings, ...readTransport(transport, simpleTransport(environment), warnings) };
    if (Object.keys(transport).length > 0) warnings.push(`In ${source}, the transport has no type and is not used.`);
    else if (file && !fromFile) warnings.push(`${file} has no transport.`);

    source = 'OPENLINEAGE_URL';
    const simple = simpleTransport(environment);
    return { source, warnings, ...(simple && readTransport(simple, undefined, warnings)) };
  } catch (error) {
    return { source, warnings, fault: `${source} cannot be used: ${(error as Error).message.replace(/\.$/, '')}.` };
  }
}

/** Whether a folder may have come from someone else: it is in a working copy, or holds the projects being read. */
export function isRepositoryFolder(folder: string, projects: string[]): boolean {
  const isWithin = (inner: string, outer: string): boolean => {
    const relative = path.relative(outer, inner);
    return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
  };
  if (projects.some((project) => isWithin(project, folder) || isWithin(folder, project))) return true;
  for (let current = folder; ; current = path.dirname(current)) {
    if (['.git', '.svn', '.hg'].some((name) => existsSync(path.join(current, name)))) return true;
    if (path.dirname(current) === current) return false;
  }
}

function simpleTransport({
  OPENLINEAGE_URL,
  OPENLINEAGE_ENDPOINT,
  OPENLINEAGE_API_KEY,
}: NodeJS.ProcessEnv): Section | undefined {
  if (!OPENLINEAGE_URL?.trim()) return undefined;
  const auth = OPENLINEAGE_API_KEY ? { type: 'api_key', apiKey: OPENLINEAGE_API_KEY } : undefined;
  return { type: 'http', url: OPENLINEAGE_URL, endpoint: OPENLINEAGE_ENDPOINT || undefined, auth };
}

/** Every value is read as text, so that a key such as `0123` stays as it was typed. */
function readYaml(file: string): Section {
  if (!isFile(file)) throw new Error('there is no such file');
  const text = decode(readFileSync(file))
    .replace(/\r(?!\n)/g, '\n')
    .replaceAll('\u00a0', ' ');
  const lineCounter = new LineCounter();
  const options = { schema: 'failsafe', merge: true, prettyErrors: false, logLevel: 'error', lineCounter } as const;
  const document = parseDocument(text, options);
  const [error] = document.errors;
  if (error) {
    const advice = { TAB_AS_INDENT: ' Indent with spaces, not tabs', DUPLICATE_KEY: ' A key is given twice' };
    const { line } = lineCounter.linePos(error.pos[0]);
    throw new Error(`line ${line} is not valid YAML.${advice[error.code as keyof typeof advice] ?? ''}`);
  }
  const content = toData(() => document.toJS() as unknown) || {};
  if (!isSection(content)) throw new Error('it should hold keys, such as transport');
  return content;
}

/** The parser's message would quote the alias, which may be a key that starts with `*`. */
function toData(convert: () => unknown): unknown {
  try {
    return convert();
  } catch {
    throw new Error('it holds a YAML alias that cannot be resolved. Quote a value that starts with *');
  }
}

/** `OPENLINEAGE__TRANSPORT__AUTH__TYPE` is `transport.auth.type`. A shorter name outranks the longer ones below it. */
function nestedVariables(environment: NodeJS.ProcessEnv): Section {
  const names = Object.keys(environment).filter((name) => name.startsWith(NESTED_PREFIX));
  const root: Section = Object.create(null) as Section;
  for (const name of names.sort().reverse()) {
    const keys = name.slice(NESTED_PREFIX.length).toLowerCase().split('__');
    const last = keys.pop() as string;
    const parent = keys.reduce((section, key) => {
      if (!isSection(section[key])) section[key] = Object.create(null);
      return section[key] as Section;
    }, root);
    parent[last] = fromJson(environment[name] ?? '');
  }
  return root;
}

function fromJson(text: string): unknown {
  try {
    return /^\s*[{["]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

function merged(base: Section, over: Section): Section {
  const entries = Object.entries(over).map(([key, value]) => {
    const below = base[key];
    return [key, isSection(below) && isSection(value) ? merged(below, value) : value];
  });
  return { ...base, ...(Object.fromEntries(entries) as Section) };
}

function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
