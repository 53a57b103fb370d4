/** The entry of the SQL layer: `syntax/` reads a text into statements, and `trace/` follows their values. */
import { distinct } from '../model/collections';
import { count } from '../model/text';
import { dialects, type DialectRules } from './dialects';
import { gaps, LimitError, LIMITS } from './gaps';
import type {
  SqlAnalysis,
  SqlColumn,
  SqlGap,
  SqlIdentifier,
  SqlOptions,
  SqlOutput,
  SqlRows,
  SqlStar,
  SqlText,
  SqlValue,
} from './model';
import { readScript } from './syntax/blocks';
import { Cursor } from './syntax/cursor';
import { tokenise } from './syntax/lexer';
import type { Statement } from './syntax/tree';
import { runStatements } from './trace/control';
import { firstResult, withDoubt } from './trace/routines';
import { starOver, type Column, type Star } from './trace/rows';
import { newScope } from './trace/scope';
import { Session, type Output } from './trace/session';
import { unknownValue } from './trace/values';

/** What a text of SQL reads, writes and returns. Never throws: what it cannot tell is a gap. */
export function analyseSql(sql: string | SqlText, options: SqlOptions): SqlAnalysis {
  const [text, within] = typeof sql === 'string' ? [sql] : [sql.text, sql];
  try {
    if (text.length > LIMITS.characters)
      throw new LimitError(`is longer than ${count(LIMITS.characters, 'character')}`);
    const rules: DialectRules = dialects[options.dialect];
    const statements = readScript(new Cursor(tokenise(text, rules, within), rules));
    // In `SELECT a FROM t, u WHERE u.a > 0`, only the end shows where `a` belongs, so a second pass may know more.
    const firstPass = trace(statements, new Session(rules, options));
    const isSettled = !firstPass.hasOpenQuestions && !leavesStars(firstPass);
    return toAnalysis(isSettled ? firstPass : trace(statements, new Session(rules, options, { firstPass, options })));
  } catch (error) {
    return { reads: [], writes: [], gaps: [gapFor(error)], blindSpots: [gapFor(error)] };
  }
}

function trace(statements: Statement[], session: Session): Session {
  runStatements(statements, newScope(session));
  return session;
}

/** The caller asks a star for its columns later, and only a second pass's stars can draw on `options`. */
function leavesStars({ run, writes, unloads, variables }: Session): boolean {
  const held = [...variables.state.values()].map(({ fields }) => fields ?? []);
  const all = [...held, ...[...run.results, ...writes, ...unloads].map(({ rows }) => rows.fields)];
  return all.some((fields) => fields.some((field) => field.kind === 'star'));
}

function toAnalysis(session: Session): SqlAnalysis {
  const { reads, writes, unloads, variables, calls, blindSpots, suspected, home } = session;
  const { database, schema } = home;
  // As with JDBC, the first result is the one that counts.
  const result = firstResult(session.run.results);
  const own = [...variables.root.slots].map(([name, slot]) => ({ name, ...variables.heldIn(slot) }));
  // In Transact-SQL, variables end with their batch. So do table variables, such as `@rows`.
  const lasting = own.flatMap(({ name, value }) => (variables.lasts(name) ? [[name, value] as const] : []));
  const outputs = own.flatMap(({ name, value, fields, influences, reads }): [number, SqlOutput][] => {
    const rows = fields && toRows({ rows: { fields, influences }, reads });
    return name.startsWith('?') ? [[Number(name.slice(1)), { ...value, influences: [...influences], rows }]] : [];
  });
  const created = session.created.flatMap(({ name, span, role }) =>
    span && role !== 'trigger' ? [{ name: session.qualified(name), span }] : [],
  );
  return {
    reads: [...reads],
    writes: writes
      .filter(({ table }) => !table.parts[0]?.text.startsWith('@'))
      .map(({ rows, firedBy, ...write }) => {
        const [gap] = [write.table.parts, ...firedBy].flatMap(
          (name) => suspected.get(name.at(-1)?.text.toLowerCase() ?? '') ?? [],
        );
        return { ...write, ...toRows({ rows: gap ? withDoubt(rows, gap) : rows, reads: write.reads }) };
      }),
    ...(result && { result: toRows(result) }),
    ...(unloads.length > 0 && { unloads: unloads.map((unload) => ({ ...toRows(unload), toFile: unload.path })) }),
    ...((database || schema.length > 0) && { current: { database, schema } }),
    ...(lasting.length > 0 && { variables: new Map(lasting) }),
    ...(calls.size > 0 && { calls: [...calls.values()] }),
    ...(created.length > 0 && { created }),
    ...(blindSpots.length > 0 && { blindSpots: distinct(blindSpots, (gap) => gap.message) }),
    ...(outputs.length > 0 && { outputs: new Map(outputs) }),
    gaps: distinct(session.gaps, (gap) => gap.message),
  };
}

function toRows({ rows: { fields, influences, distinctStar }, reads }: Output): SqlRows {
  const items: (SqlColumn | Star[])[] = [];
  for (const field of fields) {
    const last = items.at(-1);
    if (field.kind === 'column') items.push(toColumn(field));
    else if (Array.isArray(last)) last.push(field);
    else items.push([field]);
  }
  return {
    items: items.map((item) => (Array.isArray(item) ? toStar(item) : item)),
    influences: [...influences],
    reads,
    ...(distinctStar && { distinctStar }),
  };
}

function toColumn({ name, value: { uses, gaps }, span, isOpen }: Column): SqlColumn {
  return { kind: 'column', name, uses, gaps, span, ...(isOpen && { isOpen }) };
}

/** `a.*, b.*` become one star, since nothing tells where the columns of `a` end. */
function toStar(stars: Star[]): SqlStar {
  const star = starOver(stars);
  const leavesOut = (name: SqlIdentifier): boolean => star.has(name, 'in-text') === 'no';
  const columns = (): SqlColumn[] | undefined =>
    star.allNames()?.length
      ? stars.flatMap((each) =>
          (each.allNames() ?? []).map((name) => ({ kind: 'column', name, ...valueIn(each, name), span: each.span })),
        )
      : undefined;
  const isPlain = stars.every((each) => each.knownNames) && stars.length === star.tables.length;
  return {
    kind: 'star',
    isPlain,
    tables: star.tables,
    span: stars[0]?.span,
    column: (name) => valueIn(star, name),
    columns,
    leavesOut,
  };
}

function valueIn(star: Star, name: SqlIdentifier): SqlValue {
  try {
    return star.value(name);
  } catch (error) {
    return unknownValue(gapFor(error));
  }
}

function gapFor(error: unknown): SqlGap {
  if (error instanceof LimitError) return gaps.limit(error.message);
  return gaps.limit(error instanceof RangeError ? 'is nested too deeply' : 'met a fault in the analysis');
}
