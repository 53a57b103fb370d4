import { parseLocation } from '../../naming/location';
import { parseName, type NamingRules } from '../../naming/rules';
import type { Configuration } from './schema';

/** Picks out what the configuration says of a namespace, under its own name or any of its aliases. */
export function rulesFor(configuration: Configuration, namespace: string): NamingRules | undefined {
  const { namespaceAliases = {}, pathMappings = {}, defaultSchemas = {}, datasetAliases = {} } = configuration;
  const names = aliasChain(namespaceAliases, namespace) ?? [namespace];
  const isMeant = (pattern: string): boolean => names.some((name) => matchesNamespace(pattern, name));
  const rules: NamingRules = {
    alias: names.length > 1 ? names.at(-1) : undefined,
    pathMappings: Object.entries(pathMappings)
      .map(([from, to]) => ({ from: parseLocation(from), to }))
      .filter(({ from }) => isMeant(from.namespace))
      .map(({ from, to }) => ({ folder: from.name, to: parseLocation(to) }))
      .sort((a, b) => b.folder.length - a.folder.length),
    defaultSchemas: exactFirst(defaultSchemas)
      .filter(([key]) => isMeant(parseName(key)?.namespace ?? key))
      .map(([key, schema]) => ({ database: parseName(key)?.name, schema }))
      .sort((a, b) => Number(!a.database) - Number(!b.database)),
    nameCase: exactFirst(configuration.nameCase ?? {}).find(([key]) => isMeant(key))?.[1],
    columnCase: exactFirst(configuration.columnCase ?? {}).find(([key]) => isMeant(key))?.[1],
    datasetAliases: Object.entries(datasetAliases).flatMap(([key, value]) => {
      const [from, to] = [parseName(key), parseName(value)];
      return from && to && isMeant(from.namespace) ? [{ name: from.name, to }] : [];
    }),
    override: configuration.datasetNamespace,
  };
  return Object.values(rules).some((rule: string | unknown[] | undefined) => rule?.length) ? rules : undefined;
}

/** The namespace, its alias, that one's alias and so on. Undefined if they run in a circle. */
export function aliasChain(aliases: Record<string, string>, namespace: string): string[] | undefined {
  const entries = exactFirst(aliases);
  const chain = [namespace];
  for (let current = namespace; ;) {
    const next = entries.find(([pattern]) => matchesNamespace(pattern, current))?.[1];
    if (next === undefined || next === current) return chain;
    if (chain.includes(next)) return undefined;
    chain.push((current = next));
  }
}

/** Ignores case. `*` stands for any text, slashes included. */
export function matchesNamespace(pattern: string, namespace: string): boolean {
  const [first = '', ...parts] = pattern.toLowerCase().split('*');
  const [text, last] = [namespace.toLowerCase(), parts.pop()];
  if (last === undefined) return text === first;
  let end = text.startsWith(first) ? first.length : Infinity;
  for (const part of parts)
    end = text.includes(part, end) ? Math.max(end, text.indexOf(part, end)) + part.length : Infinity;
  return text.endsWith(last) && text.length - last.length >= end;
}

function exactFirst<Value>(entries: Record<string, Value>): [string, Value][] {
  return Object.entries(entries).sort(([a], [b]) => Number(a.includes('*')) - Number(b.includes('*')));
}
