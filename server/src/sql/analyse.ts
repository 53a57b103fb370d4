import { dialects } from './dialects';
import { gaps } from './gaps';
import { LimitError, MAX_LENGTH } from './limits';
import type { SqlAnalysis, SqlColumn, SqlGap, SqlIdentifier, SqlOptions, SqlRows, SqlStar, SqlValue } from './model';
import { tokenise } from './syntax/lexer';
import { splitScript } from './syntax/script';
import { readStatement } from './syntax/statement';
import type { Statement } from './syntax/tree';
import { starOver, type Star } from './trace/rows';
import { newScope } from './trace/scope';
import { Session, type Delivery } from './trace/session';
import { traceStatement } from './trace/statements';
import { unknownValue } from './trace/values';

/** What a text of SQL reads, writes and returns. Never throws: what it cannot tell is a gap. */
export function analyseSql(text: string, options: SqlOptions): SqlAnalysis {
  try {
    if (text.length > MAX_LENGTH) throw new LimitError(`is longer than ${MAX_LENGTH.toLocaleString('en')} characters`);
    const rules = dialects[options.dialect];
    const statements = splitScript(tokenise(text, rules), rules).flatMap((tokens) => readStatement(tokens, rules));
    // The first pass learns which table has which column; only what stays open after that is asked elsewhere.
    const first = trace(statements, new Session(rules, new Map()));
    return publish(
      first.hasDoubts || leavesStars(first)
        ? trace(statements, new Session(rules, first.evidence, { options, assigned: new Set(first.variables.keys()) }))
        : first,
    );
  } catch (error) {
    return { reads: [], writes: [], gaps: [gapFor(error)] };
  }
}

function trace(statements: Statement[], session: Session): Session {
  for (const statement of statements) {
    session.readsOfStatement.clear();
    const rows = traceStatement(statement, newScope(session));
    // As with JDBC, the first result is the one that counts.
    if (rows && (!session.result || session.result.rows.isUnsure)) session.result = session.deliver(rows);
  }
  return session;
}

/** A star is asked for its columns later, and may then need what is known elsewhere. */
function leavesStars({ result, writes, unloads }: Session): boolean {
  return [result, ...writes, ...unloads].some((each) => each?.rows.fields.some((field) => field.kind === 'star'));
}

function publish({
  reads,
  writes,
  result,
  unloads,
  database,
  schema,
  variables,
  rules,
  gaps: found,
}: Session): SqlAnalysis {
  return {
    reads: [...reads],
    // A table variable ends with its batch.
    writes: writes
      .filter(({ table }) => !table.parts[0]?.text.startsWith('@'))
      .map(({ rows, ...write }) => ({ ...write, ...publishRows({ rows, reads: write.reads }) })),
    ...(result && { result: publishRows(result) }),
    ...(unloads.length > 0 && { unloads: unloads.map((unload) => ({ ...publishRows(unload), toFile: unload.path })) }),
    ...((database || schema.length > 0) && { current: { database, schema } }),
    ...(variables.size > 0 &&
      !rules.transact && { variables: new Map([...variables].map(([name, { value }]) => [name, value])) }),
    gaps: [...new Map(found.map((gap) => [gap.message, gap])).values()],
  };
}

function publishRows({ rows: { fields, influences, distinctStar }, reads }: Delivery): SqlRows {
  const items: (SqlColumn | Star[])[] = [];
  for (const field of fields) {
    const last = items.at(-1);
    if (field.kind === 'column')
      items.push({
        kind: 'column',
        name: field.name,
        uses: field.value.uses,
        gaps: field.value.gaps,
        span: field.span,
        ...(field.isOpen && { isOpen: true }),
      });
    else if (Array.isArray(last)) last.push(field);
    else items.push([field]);
  }
  return {
    items: items.map((item) => (Array.isArray(item) ? publishStar(item) : item)),
    influences: [...influences],
    reads,
    ...(distinctStar && { distinctStar }),
  };
}

/** Stars that stand side by side are one: nothing tells where the columns of the first end. */
function publishStar(stars: Star[]): SqlStar {
  const star = starOver(stars);
  const column = (name: SqlIdentifier): SqlValue => {
    try {
      return star.value(name);
    } catch (error) {
      return unknownValue(gapFor(error));
    }
  };
  const leavesOut = (name: SqlIdentifier): boolean => star.has(name, false) === 'no';
  return { kind: 'star', tables: star.tables, span: stars[0]?.span, column, leavesOut };
}

function gapFor(error: unknown): SqlGap {
  if (error instanceof LimitError) return gaps.limit(error.message);
  return gaps.limit(error instanceof RangeError ? 'is nested too deeply' : 'met a fault in the analysis');
}
