import { trim } from '../java/pieces';
import { textOf, type Piece } from '../java/value';
import type { Identity } from '../model/dataset';
import type { Place } from '../model/place';
import type { ContextVariable } from '../talend/item';
import { adviceOnNamespace, faultOfNamespace } from './conventions';
import { parseLocation } from './location';
import type { NamingSite } from './namer';
import type { Part } from './part';

/** Identities that a job states itself, in an `ol_dataset` context variable, so that they follow its contexts. */

export interface StatedValue {
  name: string;
  pieces: Piece[];
  place: Place;
  /** It may as well be meant for another host. */
  isAmbiguous?: boolean;
}

export interface StatedServer {
  namespace: string;
  /** In place of the connection's database, and then of its schema. */
  qualifiers: string[];
  place: Place;
}

export interface JobVariables {
  declared: Map<string, ContextVariable>;
  manual: Set<string>;
}

const MARK = 'oldataset';
const HOST_WORD = /^(?:host|hostname|server|servername|url|jdbcurl|account|bucket|brokers?|namenode)$/;
const statingNames = new WeakMap<JobVariables, Map<string, string>>();

/**
 * The variable that states the identity for another: for `dw_host`, `dw_host_ol_dataset` or `dw_ol_dataset`, or plain
 * `ol_dataset` if no other host stands beside it. A folder's variable takes only the first form.
 */
export function statedBeside(
  variable: string,
  kind: 'server' | 'folder',
  variables: JobVariables,
): { name: string; isAmbiguous?: boolean } | undefined {
  const stating = statingNames.get(variables) ?? findStating(variables);
  statingNames.set(variables, stating);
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

/** `levels` are what stands before a table's name in this store. */
export function statedServer(site: NamingSite, host: Part, levels: string[]): StatedServer | undefined {
  const stated = statedText(site, host, 'server');
  if (!stated) return undefined;
  // Without a port, what follows a SQL Server host is its instance.
  const [, namespace = '', path = ''] =
    /^((?:mssql|sqlserver):\/\/[^\s/:]+\/[^\s/]+|[^\s/]+:\/\/[^\s/]*|[^\s/]*)[\s/]*(.*)$/s.exec(stated.text) ?? [];
  const qualifiers = path.split(/[./]/).filter(Boolean);
  const form = levels.length > 0 ? `a namespace, and after it at most /${levels.join('.')}` : 'a namespace alone';
  const fault = qualifiers.length > levels.length ? `It serves a whole connection, so write ${form}.` : undefined;
  return isUsable(site, stated, namespace, fault) ? { namespace, qualifiers, place: stated.place } : undefined;
}

/** For a path that starts with a variable: where that folder is said to be, and the rest of the path. */
export function statedFolder(
  site: NamingSite,
  path: Part,
): { location: Identity; rest: Piece[]; place: Place } | undefined {
  const pieces = trim(path.pieces);
  const variable = pieces[0]?.variable;
  const stated = variable && statedText(site, path, 'folder');
  if (!stated) return undefined;
  const location = parseLocation(stated.text);
  const end = pieces.findIndex((piece) => piece.variable !== variable);
  const rest = end < 0 ? [] : pieces.slice(end);
  return isUsable(site, stated, location.namespace) ? { location, rest, place: stated.place } : undefined;
}

type StatedText = StatedValue & { text: string };

/** A context in which the variable is empty states nothing. */
function statedText(site: NamingSite, part: Part, kind: 'server' | 'folder'): StatedText | undefined {
  const variable = part.pieces.find((piece) => piece.variable)?.variable;
  const stated = variable && site.statedFor(variable.name, kind);
  const text = stated && textOf({ pieces: stated.pieces, uses: [] })?.trim();
  return stated && text ? { ...stated, text: text.replace(/^"(.*)"$/s, '$1') } : undefined;
}

function isUsable(
  site: NamingSite,
  { name, place, isAmbiguous }: StatedValue,
  namespace: string,
  otherFault?: string,
): boolean {
  const ambiguity = 'Several hosts stand beside it, so name it after one: for dw_host, dw_ol_dataset.';
  const fault = isAmbiguous ? ambiguity : (faultOfNamespace(namespace) ?? otherFault);
  const advice = fault ? undefined : adviceOnNamespace(namespace);
  if (fault) site.report({ code: 'invalid-stated-name', message: `context.${name} is left out. ${fault}`, place });
  if (advice) site.report({ code: 'unconventional-name', message: advice, place });
  return !fault;
}

/** By their words, run together. */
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
