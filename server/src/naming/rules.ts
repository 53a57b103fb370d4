import type { Dataset, Identity } from '../model/dataset';
import { joinLocation, pathBelow } from './location';

export type LetterCase = 'lower' | 'upper';

/**
 * What `talend-lineage.yaml` says of one namespace. Rules are asked for by namespace, so that an edit concerns only the
 * jobs that use it.
 */
export interface NamingRules {
  /** The end of the chain of aliases that starts here. */
  alias?: string;
  /** The longest folder first. */
  pathMappings?: { folder: string; to: Identity }[];
  /** Those for one database first. */
  defaultSchemas?: { database?: string; schema: string }[];
  nameCase?: LetterCase;
  columnCase?: LetterCase;
  datasetAliases?: { name: string; to: Identity }[];
  /** Takes the place of every namespace. */
  override?: string;
}

interface RuledName extends Identity {
  columnCase?: LetterCase;
  /** The namespace that `override` replaced. */
  overridden?: string;
}

/** In order: a path mapping, the namespace's alias, the case rule, the dataset's own alias, the override. */
export function applyRules(
  written: Identity & { kind: Dataset['kind']; ignoresCase?: 'columns' | 'all' },
  rulesOf: (namespace: string) => NamingRules | undefined,
): RuledName {
  const ownRules = rulesOf(written.namespace);
  if (!ownRules && !isGlue(written.namespace)) return written;
  const mapped = (written.kind === 'file' && mapPath(written.name, ownRules ?? {})) || written;
  const rules = rulesOf(mapped.namespace) ?? {};
  const aliased = rules.alias ?? mapped.namespace;
  const spelt = inCase(written.kind === 'table' ? shapedFor(aliased, mapped.name) : mapped.name, rules.nameCase);
  const isMeant = ({ name }: { name: string }): boolean =>
    [spelt, mapped.name].some((each) =>
      written.ignoresCase === 'all' ? each.toLowerCase() === name.toLowerCase() : each === name,
    );
  const { namespace, name } = rules.datasetAliases?.find(isMeant)?.to ?? { namespace: aliased, name: spelt };
  const columnCase = (namespace === aliased ? rules : rulesOf(namespace))?.columnCase;
  const { override } = rules;
  return override ? { namespace: override, name, columnCase, overridden: namespace } : { namespace, name, columnCase };
}

/** Changes a name's case, but not that of stand-ins such as `context.dbName`. */
export function inCase(name: string, letterCase: LetterCase | undefined): string {
  if (!letterCase || name.startsWith('unresolved/')) return name;
  return name
    .split(/(\bcontext\.\w+)/)
    .map((part, at) => (at % 2 === 1 ? part : letterCase === 'lower' ? part.toLowerCase() : part.toUpperCase()))
    .join('');
}

/** Glue names a table `table/database/name`, where every other store uses dots. */
function shapedFor(namespace: string, table: string): string {
  return isGlue(namespace) && !table.includes('/') ? ['table', ...table.split('.').slice(-2)].join('/') : table;
}

/** The form in which the configuration names one dataset. A namespace holds no space. */
export function showName({ namespace, name }: Identity): string {
  return `${namespace} ${name}`;
}

export function parseName(text: string): Identity | undefined {
  const [, namespace, name] = /^(\S+)\s+(\S.*)$/.exec(text.trim()) ?? [];
  return namespace && name ? { namespace, name } : undefined;
}

function mapPath(path: string, { pathMappings = [] }: NamingRules): Identity | undefined {
  for (const { folder, to } of pathMappings) {
    const rest = pathBelow(folder, path);
    if (rest !== undefined) return joinLocation(to, rest);
  }
  return undefined;
}

function isGlue(namespace: string): boolean {
  return /^arn:[\w-]+:glue:/.test(namespace);
}
