import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { isScalar, LineCounter, parseDocument, visit } from 'yaml';
import { decode } from '../workspace/files/decode';
import { folded, isSection, KeyFault, readTransport, reportUnused, type Section, type Warn } from './client-transport';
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
  let lines = new Map<string, number>();
  const warn: Warn = (message, key) => {
    const line = lines.get(folded(key));
    warnings.push(`${line ? `${file}:${line}` : source}: ${message}`);
  };
  try {
    let [inFile, content]: [Section, Section] = [{}, {}];
    if (file) ({ transport: inFile, content, lines } = readYaml(file, warn));
    if ('transport' in content) reportUnused(content, 'this file', ['transport'], warn);
    const standsAlone = !named && file === local && Object.keys(inFile).length > 0;
    const { transport: inVariables } = standsAlone ? ({} as Section) : nestedVariables(environment);
    const transport = merged(isSection(inVariables) ? inVariables : {}, inFile);
    const simple = simpleTransport(environment);
    if (Object.keys(inFile).length === 0) source = `${NESTED_PREFIX}TRANSPORT`;
    if (transport.type)
      return { source, warnings, ...readTransport(transport, standsAlone ? undefined : simple, warn) };
    if (Object.keys(transport).length > 0)
      warn('The transport is not used, because it lacks "type: http".', 'transport');

    [source, lines] = ['OPENLINEAGE_URL', new Map()];
    return { source, warnings, ...(simple && readTransport(simple, undefined, warn)) };
  } catch (error) {
    const line = error instanceof KeyFault && lines.get(folded(error.key));
    const cause = (error as Error).message.replace(/\.$/, '');
    return { source, warnings, fault: `${source} cannot be used: ${line ? `line ${line}: ` : ''}${cause}.` };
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
function readYaml(file: string, warn: Warn): { transport: Section; content: Section; lines: Map<string, number> } {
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
  const transport = content.transport || {};
  if (!isSection(transport)) throw new Error('transport should hold keys with values');
  if (!('transport' in content)) warn('It has no key "transport".', '');
  const lines = new Map<string, number>();
  visit(document, {
    Pair: (_, { key }) => {
      if (!isScalar(key) || lines.has(folded(String(key)))) return;
      lines.set(folded(String(key)), lineCounter.linePos(key.range?.[0] ?? 0).line);
    },
  });
  return { transport, content, lines };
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
