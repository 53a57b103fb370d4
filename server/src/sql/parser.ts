import type * as Polyglot from '@polyglot-sql/sdk';

/** A node of the parser's tree: one key, its kind, that holds its fields. */
export type ParserNode = Record<string, unknown>;

const CACHED_PARSES = 2000;
const LONGEST_CACHED_TEXT = 1000;

let sdk: typeof Polyglot | undefined;
let loading: Promise<void> | undefined;
const parses = new Map<string, ParserNode | undefined>();

/** Must finish before the first analysis. A bundle needs `polyglot_sql.wasm` beside it. */
export function loadSqlParser(): Promise<void> {
  loading ??= load();
  return loading;
}

export function isSqlParserLoaded(): boolean {
  return sdk !== undefined;
}

/** The fields of one `SELECT`, which callers must not change. Its names are placeholders, so most texts repeat. */
export function parseSelect(text: string): ParserNode | undefined {
  if (parses.has(text)) return parses.get(text);
  const result = sdk?.parse(text);
  const statements = result?.success ? (result.ast as { select?: ParserNode }[]) : [];
  const select = statements.length === 1 ? statements[0]?.select : undefined;
  if (parses.size >= CACHED_PARSES) parses.clear();
  if (text.length <= LONGEST_CACHED_TEXT) parses.set(text, select);
  return select;
}

async function load(): Promise<void> {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Its ES module awaits at the top level, which a CommonJS bundle cannot.
  const loaded = require('@polyglot-sql/sdk') as typeof Polyglot;
  await loaded.init();
  sdk = loaded;
}
