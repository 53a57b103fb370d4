import { isAlias, isMap, isNode, isScalar, isSeq, parseDocument, type Document, type ErrorCode } from 'yaml';
import type { ManualValue } from '../../components/host';
import type { Place } from '../../model/place';
import type { Problem, ProblemCode } from '../../model/problem';
import { expandVariables } from './environment';
import { explainIssues, type Path } from './explain-issues';
import { adviseOnNames } from './naming-schema';
import { configurationSchema, type Configuration } from './schema';
import type { TagRule } from './tag-rules';

export interface ConfigurationFile {
  configuration: Configuration;
  /** `contextValues` in one form, with each value as it was typed. */
  values: ScopedValues[];
  /** The entries of `tags` and `columnTags`. */
  tagRules?: { rule: TagRule; place: Place }[];
  problems: Problem[];
}

export interface ScopedValues {
  job?: string;
  context?: string;
  values: ManualValue[];
}

/** The parser's own messages can quote the file, secrets included. */
const SYNTAX_ADVICE: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'Indent with spaces, not tabs.',
  DUPLICATE_KEY: 'This key is given twice.',
  BAD_DQ_ESCAPE: 'A backslash in double quotes starts an escape. Use single quotes or forward slashes.',
  MISSING_CHAR: 'A colon, a closing quote or a closing bracket is missing.',
  MULTIPLE_DOCS: 'Only one document is read. Remove this separator.',
};

/** What is wrong is reported and left out; the rest applies. */
export function readConfiguration(file: string, text: string, environment = process.env): ConfigurationFile {
  // Old Macs' line ends and pasted no-break spaces. Both replacements keep the offsets.
  const plain = text.replace(/\r(?!\n)/g, '\n').replaceAll('\u00a0', ' ');
  const document = parseDocument(plain, { prettyErrors: false, merge: true, logLevel: 'error' });
  const problems: Problem[] = [];
  const placeOf = ([start = 0, end = start]: readonly number[] = []): Place => {
    const lineEnd = start + text.slice(start, end).search(/[\r\n]|$/);
    return { file, start: Math.min(start, text.length), end: Math.min(lineEnd, text.length) };
  };
  const report = (message: string, range?: readonly number[], code: ProblemCode = 'invalid-configuration'): void => {
    problems.push({ code, message, place: placeOf(range) });
  };

  const { data, faults: unexpanded } = expandVariables(toData(document, report), environment);
  // Checking changes nothing but the parts that it removes, so that paths keep pointing into the document.
  const failed = new Set(unexpanded.map(({ path }) => JSON.stringify(path)));
  const faults = [...unexpanded, ...explainIssues(data).filter(({ path }) => !failed.has(JSON.stringify(path)))];
  for (const { path, message, isKey } of faults) report(message, rangeAt(document, path, isKey));
  const valid = without(data, new Set(faults.map(({ discard }) => JSON.stringify(discard))), []);
  const configuration = validPart(compact(valid) ?? {});
  for (const { path, message } of adviseOnNames(configuration)) {
    report(message, rangeAt(document, path, false), 'unconventional-name');
  }
  const inPlace = (valid ?? {}) as Configuration;
  const values = scopeValues(file, document, configuration.contextValues && inPlace.contextValues);
  const tagRules = (['tags', 'columnTags'] as const).flatMap((key) =>
    // Where a wrong entry was removed, the positions of the others in the file are not known.
    configuration[key]?.length === inPlace[key]?.length
      ? (configuration[key] ?? []).map((rule, at) => ({ rule, place: placeOf(rangeAt(document, [key, at], false)) }))
      : [],
  );
  return { configuration, values, tagRules, problems };
}

/** Removing a wrong entry can leave a list empty that must not be. That has been reported, and goes too. */
function validPart(data: unknown, roundsLeft = 3): Configuration {
  const parsed = configurationSchema.safeParse(data).data;
  if (parsed || roundsLeft === 0) return parsed ?? {};
  const discarded = new Set(explainIssues(data).map(({ discard }) => JSON.stringify(discard)));
  return validPart(compact(without(data, discarded, [])) ?? {}, roundsLeft - 1);
}

function toData(document: Document, report: (message: string, range?: readonly number[]) => void): unknown {
  const { contents, errors } = document;
  const pairs = isMap(contents) ? contents.items : [];
  const broken = new Set<unknown>();
  for (const { code, pos } of errors) {
    // What follows a slip in indentation could be read as something that was never meant.
    const sections = [pos[0], pos[1]].map((at) =>
      pairs.findLast(({ key }) => isNode(key) && (key.range?.[0] ?? 0) <= at),
    );
    const advice = SYNTAX_ADVICE[code] ?? 'Check the indentation, and quote values that hold : # * or brackets.';
    if (!broken.has(sections[0])) report(`This is not valid YAML. ${advice}`, pos);
    broken.add(sections[0]);
    if (code === 'TAB_AS_INDENT') broken.add(sections[1]);
  }
  if (errors.length > 0 && !isMap(contents)) return {};
  if (isMap(contents)) contents.items = pairs.filter((pair) => !broken.has(pair));

  const data: [string, unknown][] = [];
  for (const { key, value } of isMap(contents) ? contents.items : []) {
    try {
      // A key with nothing under it is one whose entries are all commented out.
      const parsed: unknown = isNode(value) ? value.toJS(document) : null;
      if (parsed !== null) data.push([String(key), parsed]);
    } catch {
      const message = 'This holds a YAML alias that cannot be resolved. Quote a pattern that starts with *.';
      report(message, isNode(key) ? (key.range ?? undefined) : undefined);
    }
  }
  return isMap(contents) ? Object.fromEntries(data) : isSeq(contents) ? [] : (document.toJS() ?? {});
}

/** A removed list entry leaves a hole. */
function without(data: unknown, discarded: Set<string>, path: Path): unknown {
  if (discarded.has(JSON.stringify(path))) return undefined;
  if (Array.isArray(data)) return data.map((each, at) => without(each, discarded, [...path, at]));
  if (typeof data !== 'object' || data === null) return data;
  const entries = Object.entries(data).map(([key, each]) => [key, without(each, discarded, [...path, key])]);
  return Object.fromEntries(entries.filter(([, each]) => each !== undefined));
}

function compact(data: unknown): unknown {
  if (Array.isArray(data)) return data.filter((each) => each !== undefined).map(compact);
  if (typeof data !== 'object' || data === null) return data;
  return Object.fromEntries(Object.entries(data).map(([key, each]) => [key, compact(each)]));
}

function scopeValues(file: string, document: Document, data: Configuration['contextValues']): ScopedValues[] {
  const place = (path: Path): Place => {
    const [start = 0, end = start] = rangeAt(document, path, false);
    return { file, start, end };
  };
  const toValues = (values: Record<string, unknown>, path: Path): ManualValue[] =>
    Object.entries(values).map(([name, value]) => {
      // `007` and `1.10` are text to Talend, whatever YAML makes of them.
      const { node } = nodeAt(document, [...path, name]);
      const typed = value !== null && typeof value !== 'string' && isScalar(node) ? node.source : undefined;
      return {
        name: name.replace(/^context\./, ''),
        value: typed ?? String(value ?? ''),
        layer: 'configuration',
        place: place([...path, name]),
      };
    });
  if (!Array.isArray(data)) return data ? [{ values: toValues(data, ['contextValues']) }] : [];
  return data.flatMap((entry: (typeof data)[number] | undefined, at) =>
    entry ? [{ ...entry, values: toValues(entry.values, ['contextValues', at, 'values']) }] : [],
  );
}

function rangeAt(document: Document, path: Path, isKey: boolean): readonly number[] {
  const { node, key } = nodeAt(document, path);
  const isOwnText = !isKey && isScalar(node) && node.value !== null;
  const target = [isOwnText ? node : key, node].find(isNode);
  return target?.range ?? (path.length > 0 ? rangeAt(document, path.slice(0, -1), true) : []);
}

function nodeAt(document: Document, path: Path): { node?: unknown; key?: unknown } {
  let found: { node?: unknown; key?: unknown } = { node: document.contents };
  for (const step of path) {
    const { node } = found;
    const pair = isMap(node) ? node.items.find(({ key }) => String(key) === String(step)) : undefined;
    const next = isSeq(node) ? node.items[Number(step)] : pair?.value;
    found = { node: isAlias(next) ? next.resolve(document) : next, key: pair?.key };
  }
  return found;
}
