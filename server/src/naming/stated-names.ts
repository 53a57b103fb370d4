import { textOf, trim, type Piece } from '../java/value';
import { oncePerObject } from '../model/collections';
import type { Identity } from '../model/dataset';
import type { Place } from '../model/place';
import type { ContextVariable } from '../talend/item';
import { adviceOnNamespace, faultOfNamespace } from './conventions';
import { parseLocation } from './location';
import type { NamePart } from './name-part';
import type { NamingContext } from './namer';

/** A job can state a dataset's identity in an `ol_dataset` context variable, so that it changes with the context. */

export interface StatedValue {
  name: string;
  pieces: Piece[];
  place: Place;
  /** The variable is plain `ol_dataset`, and the job has several hosts that it could be meant for. */
  isAmbiguous?: boolean;
}

export interface StatedServer {
  namespace: string;
  /** They replace the connection's database and, if there are two, its schema. */
  qualifiers: string[];
  place: Place;
}

export interface JobVariables {
  declared: Map<string, ContextVariable>;
  manual: Set<string>;
}

const MARK = 'oldataset';
const HOST_WORD = /^(?:host|hostname|server|servername|url|jdbcurl|account|bucket|brokers?|namenode)$/;
const statingNames = oncePerObject(findStating);

/**
 * The variable that states the identity for another. For `dw_host` that is `dw_host_ol_dataset` or `dw_ol_dataset`, or
 * plain `ol_dataset` if its context group has no other host. For a folder's variable, only the first form counts.
 */
export function statedBeside(
  variable: string,
  kind: 'server' | 'folder',
  variables: JobVariables,
): { name: string; isAmbiguous?: boolean } | undefined {
  const stating = statingNames(variables);
  if (stating.size === 0) return undefined;
  const words = wordsOf(variable);
  const exact = stating.get(words.join('') + MARK);
  const hostAt = words.findLastIndex((word) => HOST_WORD.test(word));
  if (exact !== undefined) return { name: exact };
  if (kind === 'folder' || hostAt < 0) return undefined;
  const sibling = stating.get(words.with(hostAt, MARK).join('').replace(`jdbc${MARK}`, MARK));
  const plain = stating.get(MARK);
  if (sibling !== undefined) return { name: sibling };
  if (plain === undefined) return undefined;
  const { groupId } = variables.declared.get(plain) ?? {};
  const hosts = [...variables.declared.values()].filter(
    (each) => each.groupId === groupId && wordsOf(each.name).some((word) => HOST_WORD.test(word)),
  );
  return hosts.some(({ name }) => name === variable) ? { name: plain, isAmbiguous: hosts.length > 1 } : undefined;
}

/** What the `ol_dataset` variable beside a host says. `levels` are what precedes a table in this database's names. */
export function statedServer(naming: NamingContext, host: NamePart, levels: string[]): StatedServer | undefined {
  const stated = statedText(naming, host, 'server');
  if (!stated) return undefined;
  // Without a port, what follows a SQL Server host is its instance.
  const [, namespace = '', path = ''] =
    /^((?:mssql|sqlserver):\/\/[^\s/:]+\/[^\s/]+|[^\s/]+:\/\/[^\s/]*|[^\s/]*)[\s/]*(.*)$/s.exec(stated.text) ?? [];
  const qualifiers = path.split(/[./]/).filter(Boolean);
  const form = levels.length > 0 ? `a namespace, and after it at most /${levels.join('.')}` : 'a namespace alone';
  const fault = qualifiers.length > levels.length ? `It serves a whole connection, so write ${form}.` : undefined;
  return isUsable(naming, stated, namespace, fault) ? { namespace, qualifiers, place: stated.place } : undefined;
}

/** For a path such as `context.dir + "/a.csv"`: the location that `dir_ol_dataset` states, and the rest of the path. */
export function statedFolder(
  naming: NamingContext,
  path: NamePart,
): { location: Identity; rest: Piece[]; place: Place } | undefined {
  const pieces = trim(path.pieces);
  const variable = pieces[0]?.variable;
  const stated = variable && statedText(naming, path, 'folder');
  if (!stated) return undefined;
  const location = parseLocation(stated.text);
  const end = pieces.findIndex((piece) => piece.variable !== variable);
  const rest = end < 0 ? [] : pieces.slice(end);
  return isUsable(naming, stated, location.namespace) ? { location, rest, place: stated.place } : undefined;
}

type StatedText = StatedValue & { text: string };

/** Undefined if the variable is empty in this context. */
function statedText(naming: NamingContext, part: NamePart, kind: 'server' | 'folder'): StatedText | undefined {
  const variable = part.pieces.find((piece) => piece.variable)?.variable;
  const stated = variable && naming.statedFor(variable.name, kind);
  const text = stated && textOf({ pieces: stated.pieces, uses: [] })?.trim();
  return stated && text ? { ...stated, text: text.replace(/^"(.*)"$/s, '$1') } : undefined;
}

function isUsable(
  naming: NamingContext,
  { name, place, isAmbiguous }: StatedValue,
  namespace: string,
  otherFault?: string,
): boolean {
  const ambiguity = 'Several hosts stand beside it, so name it after one: for dw_host, dw_ol_dataset.';
  const fault = isAmbiguous ? ambiguity : (faultOfNamespace(namespace) ?? otherFault);
  const advice = fault ? undefined : adviceOnNamespace(namespace);
  if (fault) naming.report({ code: 'invalid-stated-name', message: `context.${name} is left out. ${fault}`, place });
  if (advice) naming.report({ code: 'unconventional-name', message: advice, place });
  return !fault;
}

/** The job's `ol_dataset` variables, by their names in lower case without underscores. */
function findStating({ declared, manual }: JobVariables): Map<string, string> {
  const names = [...manual, ...declared.keys()].filter((name) => /ol_?dataset/i.test(name));
  return new Map(names.map((name) => [wordsOf(name).join(''), name]));
}

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .split(/_+/);
}
