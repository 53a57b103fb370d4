import type { ValueKind } from '../../model/step';

/** What a SOQL query reads. SOQL has no joins and no expressions beyond one function around a field. */
export interface SoqlQuery {
  object?: Span;
  items: SoqlItem[];
  /** The text of WHERE and HAVING, less their subqueries. */
  conditions: Span[];
  groupBy: string[];
  orderBy: string[];
  /** The subqueries in `Id in (select AccountId from Contact)`. */
  semiJoins: SoqlQuery[];
  /** Takes the object's alias off `a.Name`. */
  fieldOf(path: string): string;
}

export interface SoqlItem {
  /** The name under which the result holds it. */
  name: string;
  /** Set for a function or an alias. */
  computed?: { fields: string[]; kind: ValueKind; masking: boolean; expression: string };
}

type Span = [start: number, end: number];

const CLAUSE = /\b(select|from|where|with|group\s+by|having|order\s+by|limit|offset|for|using)\b/gi;
const AGGREGATE = /^(?:avg|count|count_distinct|min|max|sum)$/i;

/** With `isCondition`, the text is what follows WHERE. Undefined if a query has no select list or no object. */
export function readSoql(text: string, { isCondition = false } = {}): SoqlQuery | undefined {
  return readQuery(text.replace(/'(?:[^'\\]|\\.)*'/g, blank), isCondition);
}

/** Parts that are not being read are blanked, so that all offsets stay those of the whole text. */
function readQuery(text: string, isCondition: boolean): SoqlQuery | undefined {
  const subqueries = subqueriesIn(text);
  const own = subqueries.reduce(
    (rest, [start, end]) => rest.slice(0, start) + blank(rest.slice(start, end)) + rest.slice(end),
    text,
  );
  const clauses = new Map<string, Span>();
  let open: Span = [0, own.length];
  if (isCondition) clauses.set('where', open);
  for (const found of own.matchAll(CLAUSE)) {
    open[1] = found.index;
    clauses.set(found[0].toLowerCase().replace(/\s.*/s, ''), (open = [found.index + found[0].length, own.length]));
  }
  const textOf = (name: string): string => own.slice(...(clauses.get(name) ?? [0, 0]));
  const [, space = '', object, alias] = /^(\s*)([^\s,]+)(?:\s+(?:as\s+)?(\w+))?/i.exec(textOf('from')) ?? [];
  if (!isCondition && (!object || !clauses.has('select'))) return undefined;

  const fieldOf = (path: string): string =>
    alias && path.startsWith(`${alias}.`) ? path.slice(alias.length + 1) : path;
  const fieldsIn = (list: string): string[] =>
    [...list.matchAll(/[A-Za-z][\w.]*(?![\w.]|\s*\()/g)]
      .map(([name]) => fieldOf(name))
      .filter((name) => !/^(?:asc|desc|nulls|first|last)$/i.test(name));
  const objectStart = (clauses.get('from')?.[0] ?? 0) + space.length;
  const filters = ['where', 'having'].flatMap((name): Span[] => (clauses.has(name) ? [clauses.get(name) as Span] : []));
  const inFilters = subqueries.filter(([start]) => filters.some(([from, to]) => from <= start && start < to));
  return {
    object: object ? [objectStart, objectStart + object.length] : undefined,
    items: itemsIn(textOf('select'), fieldsIn),
    conditions: filters.flatMap((span) => without(span, inFilters)),
    groupBy: fieldsIn(textOf('group')),
    orderBy: fieldsIn(textOf('order')),
    semiJoins: inFilters.flatMap(
      ([start, end]) => readQuery(blank(text.slice(0, start + 1)) + text.slice(start + 1, end - 1), false) ?? [],
    ),
    fieldOf,
  };
}

/** An aggregate without an alias is called `expr0`, `expr1` and so on. Another function keeps its field's name. */
function itemsIn(list: string, fieldsIn: (text: string) => string[]): SoqlItem[] {
  let unnamed = 0;
  return [...list.matchAll(/(?:(\w+)\s*\((?:[^()]|\([^()]*\))*\)|[\w.]+)(?:[ \t\r\n]+(\w+))?/g)].map(
    ([whole, call, alias]) => {
      const expression = alias ? whole.slice(0, -alias.length).trim() : whole;
      const fields = fieldsIn(expression);
      if (!call && !alias) return { name: fields[0] ?? whole };
      const isAggregate = AGGREGATE.test(call ?? '');
      const keepsName = /^(?:toLabel|format|convertCurrency)$/i.test(call ?? '');
      const name = alias ?? (keepsName ? (fields[0] ?? '') : `expr${unnamed++}`);
      const kind = isAggregate ? 'aggregation' : call ? 'transformation' : 'identity';
      return { name, computed: { fields, kind, masking: /^count/i.test(call ?? ''), expression } };
    },
  );
}

/** The outermost `(select …)` groups, with their brackets. */
function subqueriesIn(text: string): Span[] {
  const spans: Span[] = [];
  let [depth, start, startDepth] = [0, -1, 0];
  for (const found of text.matchAll(/\((\s*select\b)?|\)/gi)) {
    if (found[1] && start < 0) [start, startDepth] = [found.index, depth];
    depth += found[0] === ')' ? -1 : 1;
    if (start < 0 || depth > startDepth) continue;
    spans.push([start, found.index + 1]);
    start = -1;
  }
  return spans;
}

function without([start, end]: Span, holes: Span[]): Span[] {
  const inside = holes.filter(([from]) => start <= from && from < end);
  return [start, ...inside.map(([, to]) => to)].map((from, index): Span => [from, inside[index]?.[0] ?? end]);
}

function blank(text: string): string {
  return ' '.repeat(text.length);
}
