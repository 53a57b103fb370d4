import { Document, isMap, isNode, isScalar, isSeq, parseDocument, YAMLSeq, type Pair, type YAMLMap } from 'yaml';
import type { ConfigurationChange } from '../../model/fix';

const STYLE = { lineWidth: 0, singleQuote: true };

/**
 * The text of `talend-lineage.yaml` with the changes made. Comments, layout and line ends stay as they are.
 * Undefined if the file is not valid YAML, since nobody could say where the change belongs.
 */
export function editConfiguration(text: string, changes: ConfigurationChange[]): string | undefined {
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  let edited: string | undefined = text.replace(/\r\n?/g, '\n');
  for (const change of changes) edited = edited === undefined ? undefined : applyChange(edited, change);
  return edited?.replaceAll('\n', lineEnd);
}

/** The changes alone, on one line, as a user could paste them. */
export function showChanges(changes: ConfigurationChange[]): string {
  const show = (change: ConfigurationChange): string =>
    `${change.key}: ${new Document(additionFor(change)).toString({ ...STYLE, collectionStyle: 'flow' }).trim()}`;
  return changes.map(show).join(' and ');
}

function applyChange(text: string, change: ConfigurationChange): string | undefined {
  const document = parse(text);
  const { contents, errors } = document;
  const isEmpty = contents === null || (isScalar(contents) && contents.value === null);
  if (errors.length > 0 || !(isEmpty || isMap(contents))) return undefined;
  const values = valuesWithScopeOf(change, document);
  const inPlace = values ? intoMap(text, values, change) : insertion(text, contents, change);
  if (inPlace !== undefined && parse(inPlace).errors.length === 0) return inPlace;
  // Rarer layouts are written anew by the library, which keeps comments but not every space.
  if (!values) return rewrite(document, change);
  values.set(change.entry, document.createNode(valueOf(change)));
  return document.toString(STYLE);
}

/** The `values` of the block that a context value belongs in, unless a later block would outrank it there. */
function valuesWithScopeOf(change: ConfigurationChange, document: Document): YAMLMap | undefined {
  const blocks = document.get(change.key, true);
  if (!('scope' in change) || !isSeq(blocks)) return undefined;
  const { context, job } = change.scope;
  for (const block of blocks.items.filter(isMap).reverse()) {
    const values = block.get('values', true);
    if (!isMap(values)) continue;
    if (block.get('context') === context && block.get('job') === job) return values;
    if (values.has(change.entry)) return undefined;
  }
  return undefined;
}

/** As the file is read: a pasted no-break space is a space. */
function parse(text: string): Document {
  return parseDocument(text.replaceAll('\u00a0', ' '));
}

function insertion(text: string, root: unknown, change: ConfigurationChange): string | undefined {
  const addition = additionFor(change);
  const pair = isMap(root) ? pairOf(root.items, change.key) : undefined;
  if (isMap(root) && root.flow) return undefined;
  if (!pair) {
    const before = text.trim() ? text.replace(/\n?$/, '\n') : '';
    return before + block({ [change.key]: addition }, 0);
  }
  const { key, value: section } = pair;
  if (section === null || (isScalar(section) && section.source === ''))
    return afterLine(text, endOf(key), block(addition, 2));
  if (!(Array.isArray(addition) ? isSeq(section) : isMap(section))) return undefined;
  if (isMap(section)) return intoMap(text, section, change);
  return isSeq(section) ? appended(text, section, addition) : undefined;
}

function intoMap(text: string, map: YAMLMap, change: ConfigurationChange): string | undefined {
  const earlier = pairOf(map.items, change.entry)?.value;
  if (earlier !== undefined) {
    if (!isScalar(earlier) || !earlier.range || !earlier.source || typeof change.value !== 'string') return undefined;
    return text.slice(0, earlier.range[0]) + JSON.stringify(valueOf(change)) + text.slice(earlier.range[1]);
  }
  return appended(text, map, { [change.entry]: valueOf(change) });
}

function appended(text: string, section: YAMLMap | YAMLSeq, addition: object): string | undefined {
  if (section.flow) return undefined;
  const start = section.range?.[0] ?? 0;
  return afterLine(text, endOf(section), block(addition, start - text.lastIndexOf('\n', start - 1) - 1));
}

function rewrite(document: Document, change: ConfigurationChange): string {
  const section = document.get(change.key, true);
  const addition = additionFor(change);
  if (Array.isArray(addition)) {
    const list = isSeq(section) ? section : new YAMLSeq();
    if (isMap(section)) list.add(document.createNode({ values: section }));
    list.add(document.createNode(addition[0]));
    document.set(change.key, list);
  } else if (isMap(section)) {
    section.set(change.entry, document.createNode(valueOf(change)));
  } else {
    document.set(change.key, document.createNode(addition));
  }
  return document.toString(STYLE);
}

function valueOf({ value }: ConfigurationChange): ConfigurationChange['value'] {
  // What a job calls its variable or its folder must not be read as a reference to the environment.
  return typeof value === 'string' ? value.split('${').join('$${') : value;
}

function additionFor(change: ConfigurationChange): object {
  const value = valueOf(change);
  return 'scope' in change ? [{ ...change.scope, values: { [change.entry]: value } }] : { [change.entry]: value };
}

function pairOf(pairs: Pair[], key: string): Pair | undefined {
  return pairs.find((pair) => String(pair.key) === key);
}

/** Where its last value ends. A collection's own range takes in the comments that follow it. */
function endOf(node: unknown): number {
  if (isMap(node) && !node.flow) return Math.max(endOf(node.items.at(-1)?.key), endOf(node.items.at(-1)?.value));
  if (isSeq(node) && !node.flow) return endOf(node.items.at(-1));
  return isNode(node) ? (node.range?.[1] ?? 0) : 0;
}

function afterLine(text: string, offset: number, lines: string): string {
  const end = text.indexOf('\n', offset - 1);
  return end < 0 ? `${text}\n${lines}` : text.slice(0, end + 1) + lines + text.slice(end + 1);
}

function block(value: object, indent: number): string {
  return new Document(value).toString(STYLE).replace(/^(?=.)/gm, ' '.repeat(indent));
}
