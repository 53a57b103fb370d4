import type { Database, QueryResult } from '../../java/jdbc-objects';
import { derivedFrom, flatten, hole, text, textOf, valueOfStep, withoutFileText, type Value } from '../../java/value';
import { originsOf } from '../../model/origins';
import type { Place } from '../../model/place';
import type { Step, Use } from '../../model/step';
import { connectionFromUrl, type Connection } from '../../naming/connection';
import { DATABASES } from '../../naming/databases';
import type { NamePart } from '../../naming/name-part';
import type { ComponentContext } from '../context/index';
import type { RoutineDescription } from '../host';
import { connectionOf } from './connection';
import { Query } from './query';
import { resultAsOne } from './whole-result';

/** The SQL that a component's Java runs by itself, or through a routine. */

/** The database that a component connects to. A tDBOutput keeps its own connection in `resourceMap`. */
export function databaseOfComponent(context: ComponentContext, name: string): Database | undefined {
  const node = context.find(name) ?? context.walk.graph.nodes.get(name);
  if (!node) return undefined;
  const { type } = node.component;
  const family = DATABASES.find(({ components }) => components.some((prefix) => type.startsWith(`t${prefix}`)));
  if (!family && !type.startsWith('tJDBC')) return undefined;
  return databaseOf(context, name, connectionOf(context.walk.contextOf(node), family));
}

export function databaseAtUrl(
  context: ComponentContext,
  url: Value,
  user: Value | undefined,
  place: Place,
): Database | undefined {
  const part = (value: Value): NamePart => ({ pieces: withoutFileText(value).pieces, place, component: context.name });
  const id = flatten(url.pieces);
  return /^jdbc:\w+:/i.test(id) ? databaseOf(context, id, connectionFromUrl(part(url), user && part(user))) : undefined;
}

/** Runs the SQL that the configuration gives for a routine, with the call's arguments in place of `{1}`, `{2}`… */
export function runDescribed(
  context: ComponentContext,
  { sql, connection }: RoutineDescription,
  values: Value[],
  place: Place,
): Value {
  const given = values.flatMap(({ jdbc }) => (jdbc?.kind === 'connection' ? [jdbc] : []));
  for (const { doubt } of given) if (doubt) context.java.withdraw(doubt);
  if (sql === undefined) return derivedFrom(values.filter(({ jdbc }) => jdbc?.kind !== 'connection'));
  const database = connection === undefined ? given[0]?.database : databaseOfComponent(context, connection);
  if (!database) {
    const message = 'The routine is described with SQL, but its connection is not known. Name a connection component.';
    return derivedFrom([...values, context.java.unknown({ status: 'unknown', reason: 'opaque-code', message, place })]);
  }
  const pieces = sql
    .split(/\{(\d+)\}/)
    .flatMap((part, at) => (at % 2 === 0 ? text(part) : (values[Number(part) - 1] ?? hole('runtime')).pieces));
  const result = database.run({ pieces, uses: [] }, place);
  return derivedFrom([result.column(undefined), { uses: result.conditions }]);
}

function databaseOf(context: ComponentContext, id: string, connection: Connection): Database {
  return {
    id,
    run({ pieces }, place) {
      const query = new Query(context, connection, { pieces, place });
      const { influences, sources } = context.flows.main;
      query.record({ influences, sources });
      return resultOf(query);
    },
  };
}

function resultOf(query: Query): QueryResult {
  const { context, place, gaps, result } = query;
  const { items } = result;
  let whole: Step | undefined;
  const wholeResult = (): Step =>
    (whole ??=
      items.length > 0 ? resultAsOne(query, 'result', items) : context.steps.make('result', [], { place, gaps }));
  return {
    conditions: query
      .rowsOf(result)
      .influences.filter(({ step }) => originsOf(step).status !== 'constant')
      .map(({ step }): Use => ({ step, kind: 'conditional' })),
    column(which) {
      const wanted = which && textOf(which);
      const position = which?.type === 'number' ? Number(wanted) : 0;
      const named = (each: (typeof items)[number]): boolean =>
        each.kind === 'column' && each.name?.text.toLowerCase() === wanted?.toLowerCase();
      const item = !wanted ? undefined : position > 0 ? items[position - 1] : items.find(named);
      if (item?.kind === 'column' && items.slice(0, position).every(({ kind }) => kind === 'column'))
        return valueOfStep(query.step(item.name ? query.columnName(item.name) : `column ${wanted}`, item));
      const star = wanted && position === 0 ? items.find((each) => each.kind === 'star') : undefined;
      if (star && wanted) return valueOfStep(query.step(wanted, star.column({ text: wanted, quoted: false })));
      if (which && items.length > 1) {
        const message = 'Which column of the result the code reads is not known, so it is assumed to be any of them.';
        return derivedFrom([
          valueOfStep(wholeResult()),
          context.java.unknown({ status: 'assumed', reason: 'opaque-code', message, place }),
        ]);
      }
      // Nothing may come of this, so a star is not looked into unless a column of it is asked for.
      if (!which && items.some(({ kind }) => kind === 'star')) {
        const message = 'The code hands on the rows of a query with *, so the columns that it takes are not known.';
        const gap = { status: 'unknown', reason: 'opaque-code', message, component: context.name, place } as const;
        return valueOfStep(context.steps.make('result', [], { place, gaps: [gap] }));
      }
      const each = which ? [] : items.flatMap((one) => (one.kind === 'column' ? [query.step('result', one)] : []));
      return each.length > 0 ? derivedFrom(each.map(valueOfStep)) : valueOfStep(wholeResult());
    },
  };
}
