import { flatten, HOLE, known, mapText, slice, text, textOf, transformed, trim, type Piece, type Value } from './value';

/** The methods that names and queries are built with. They compute only the text; the caller adds the columns. */

export type Computed = Pick<Value, 'pieces' | 'type'> | undefined;
type Method = (target: Value, ...values: Value[]) => Computed;

export function computeMethod(name: string, target: Value, values: Value[]): Computed {
  return Object.hasOwn(METHODS, name) ? METHODS[name]?.(target, ...values) : undefined;
}

export function isLibraryMethod(name: string): boolean {
  return Object.hasOwn(METHODS, name);
}

export function computeStatic(className: string, name: string, [first, ...rest]: Value[]): Computed {
  const qualified = `${className}.${name}`;
  if (qualified === 'System.lineSeparator') return known('\n');
  return first && Object.hasOwn(STATICS, qualified) ? STATICS[qualified]?.(first, ...rest) : undefined;
}

export function computeConstructor(className: string, values: Value[]): Computed {
  const [first, second] = values;
  if (/^String(?:Builder|Buffer)?$/.test(className)) return first && first.type !== 'number' ? same(first) : known('');
  if (first && className === 'File') return path(first, ...(second ? [second] : []));
  if (first && /^(?:Integer|Long)$/.test(className)) return number(first);
  return first && /^(?:(?:File|Buffered)(?:In|Out)putStream|URL)$/.test(className) ? same(first) : undefined;
}

export const CONSTANTS: Record<string, Value | undefined> = {
  'File.separator': known('/'),
  'File.separatorChar': known('/'),
  'Boolean.TRUE': known('true', 'boolean'),
  'Boolean.FALSE': known('false', 'boolean'),
};

const same = ({ pieces }: Value): Computed => ({ pieces });
const number: Method = (value) =>
  /^-?\d+$/.test(textOf(value) ?? '') ? { pieces: value.pieces, type: 'number' } : same(value);
const upper: Method = ({ pieces }) => ({ pieces: changed(mapText(pieces, (each) => each.toUpperCase())) });
const lower: Method = ({ pieces }) => ({ pieces: changed(mapText(pieces, (each) => each.toLowerCase())) });
const trimmed: Method = ({ pieces }) => ({ pieces: pieces.length === 1 ? changed(trim(pieces)) : trim(pieces) });
const append: Method = (...values) => ({ pieces: values.flatMap((value) => value.pieces) });
const path: Method = (...values) => ({
  pieces: values.flatMap((value, index) => [...text(index ? '/' : ''), ...value.pieces]),
});

/** Marks the holes' columns as transformed, for SQL such as `"values ('" + row1.name.trim() + "')"`. */
function changed(pieces: Piece[]): Piece[] {
  return pieces.map((piece) =>
    piece.kind === 'hole' && piece.uses.length > 0 && !piece.variable
      ? { ...piece, uses: transformed([piece]) }
      : piece,
  );
}

/** Wraps a method that can be computed only if no operand has a hole, such as `substring`. */
function onText(compute: (...texts: string[]) => string | number | boolean | undefined): Method {
  return (...values) => {
    const texts = values.map((value) => (value.type === 'null' ? undefined : textOf(value)));
    const result = texts.every((each) => each !== undefined) ? compute(...texts) : undefined;
    if (result === undefined) return undefined;
    return known(
      String(result),
      typeof result === 'string' ? undefined : typeof result === 'number' ? 'number' : 'boolean',
    );
  };
}

/** A text with holes still differs from one that starts or ends in another way: `"/tmp/" + id` is never `"a.csv"`. */
function comparing(fold: (text: string) => string): Method {
  const exactly = onText((a, b = '') => fold(a) === fold(b));
  const cannotBe = (partial: Value, whole: Value): boolean => {
    const wanted = partial.type || whole.type ? undefined : textOf(whole);
    const parts = fold(flatten(partial.pieces)).split(HOLE);
    return (
      wanted !== undefined && !(fold(wanted).startsWith(parts[0] ?? '') && fold(wanted).endsWith(parts.at(-1) ?? ''))
    );
  };
  return (a, b) => b && (exactly(a, b) ?? (cannotBe(a, b) || cannotBe(b, a) ? known('false', 'boolean') : undefined));
}

const replace: Method = (target, search, replacement, builderText) => {
  const wanted = search && textOf(search);
  if (!wanted || !replacement || builderText) return undefined;
  const pieces: Piece[] = [];
  let offset = 0;
  const parts = flatten(target.pieces).split(wanted);
  if (parts.length * (1 + flatten(replacement.pieces).length) > 100_000) return undefined;
  for (const part of parts) {
    if (offset > 0) pieces.push(...replacement.pieces);
    pieces.push(...slice(target.pieces, offset, offset + part.length));
    offset += part.length + wanted.length;
  }
  return { pieces: target.pieces.length === 1 && parts.length === 1 ? changed(pieces) : pieces };
};

/** Computed only if the pattern is plain text. We never run a job's regular expression, as it could take for ever. */
const replaceAll: Method = (target, pattern, replacement) => {
  const source = pattern && textOf(pattern);
  if (!source || !replacement || !/^(?:[^\\^$.|?*+()[\]{}]|\\\W)+$/.test(source)) return undefined;
  if (flatten(replacement.pieces).includes('$')) return undefined;
  const unescape = (each: string): string => each.replace(/\\(.)/g, '$1');
  return replace(target, known(unescape(source)), { ...replacement, pieces: mapText(replacement.pieces, unescape) });
};

const format: Method = (template, ...values) => {
  const pieces: Piece[] = [];
  let [offset, next] = [0, 0];
  for (const found of flatten(template.pieces).matchAll(/%(?:(\d+)\$)?([-#+ 0,(<]*\d*(?:\.\d+)?)([tT]?[a-zA-Z%])/g)) {
    const [specifier, position, flags, conversion] = found;
    pieces.push(...slice(template.pieces, offset, found.index));
    offset = found.index + specifier.length;
    if (conversion === '%' || conversion === 'n') {
      pieces.push(...text(conversion === '%' ? '%' : '\n'));
      continue;
    }
    const value = values[position ? Number(position) - 1 : next++];
    const isPlain = value && !flags && (conversion === 's' || conversion === 'd');
    pieces.push(...(isPlain ? value.pieces : [{ kind: 'hole', reason: 'runtime', uses: value?.uses ?? [] } as const]));
  }
  return { pieces: [...pieces, ...slice(template.pieces, offset)] };
};

const fileName: Method = ({ pieces }) => {
  const flat = flatten(pieces);
  const start = flat.search(/[^/\\]*$/);
  return start === 0 && flat.includes(HOLE) ? undefined : { pieces: slice(pieces, start) };
};

const METHODS: Record<string, Method> = {
  toString: same,
  intern: same,
  getPath: same,
  getAbsolutePath: same,
  getCanonicalPath: same,
  getName: fileName,
  intValue: number,
  longValue: number,
  concat: append,
  append,
  trim: trimmed,
  strip: trimmed,
  toUpperCase: upper,
  toLowerCase: lower,
  replace,
  replaceAll,
  formatted: format,
  substring: onText((whole, start, end) => whole.slice(Number(start), end === undefined ? undefined : Number(end))),
  length: onText((whole) => whole.length),
  indexOf: onText((whole, part = '', from) => whole.indexOf(part, Number(from ?? 0))),
  lastIndexOf: onText((whole, part = '', from) => whole.lastIndexOf(part, Number(from ?? Infinity))),
  isEmpty: onText((whole) => whole === ''),
  equals: comparing((each) => each),
  equalsIgnoreCase: comparing((each) => each.toLowerCase()),
  startsWith: onText((whole, part = '') => whole.startsWith(part)),
  endsWith: onText((whole, part = '') => whole.endsWith(part)),
  contains: onText((whole, part = '') => whole.includes(part)),
};

const STATICS: Record<string, Method> = {
  'String.valueOf': same,
  'String.format': format,
  'String.join': (separator, ...values) =>
    values.length < 2
      ? undefined
      : { pieces: values.flatMap((value, index) => [...(index ? separator.pieces : []), ...value.pieces]) },
  'Integer.toString': same,
  'Integer.valueOf': number,
  'Integer.parseInt': number,
  'Long.parseLong': number,
  'Paths.get': path,
  'Path.of': path,
  'System.getProperty': onText((name) =>
    name === 'file.separator' ? '/' : name === 'line.separator' ? '\n' : undefined,
  ),
  'StringHandling.UPCASE': upper,
  'StringHandling.DOWNCASE': lower,
  'StringHandling.TRIM': trimmed,
  'StringHandling.CHANGE': replaceAll,
  'StringHandling.EREPLACE': replaceAll,
  'StringHandling.LEFT': onText((whole, length) => whole.slice(0, Number(length))),
  'StringHandling.RIGHT': onText((whole, length) => whole.slice(Math.max(0, whole.length - Number(length)))),
  'StringHandling.LEN': onText((whole) => whole.length),
  'StringHandling.SQUOTE': ({ pieces }) => ({ pieces: [...text("'"), ...pieces, ...text("'")] }),
  'StringHandling.DQUOTE': ({ pieces }) => ({ pieces: [...text('"'), ...pieces, ...text('"')] }),
};
