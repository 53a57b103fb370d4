/** Reads the lists of tables that other tools keep: our catalog query's result, dbt's catalog and Studio's metadata. */
import { parse } from 'csv-parse/sync';
import { groupsOf } from '../model/collections';
import { startOf, type Place } from '../model/place';
import { Refusal } from '../model/refusal';
import { findTags } from '../talend/properties';
import { parseXml } from '../talend/xml';
import type { XmlElement } from '../talend/xml-element';
import { dialectsNamed } from './dialect';
import { replay } from './history';
import { exactName, type Definition } from './model';
import { CATALOG_MARK, unescaped } from './queries';
import { ChangeReader } from './script';

interface CatalogRow {
  source: string;
  kind: string;
  name: [database: string, schema: string, name: string];
  /** A column's name, or what tells one piece of code from others of the same object. */
  item: string;
  position: number;
  /** How many rows the whole result has. */
  total: number;
  text: string;
  place: Place;
}

/** Whether the start of a file shows our catalog query's result, with or without its header. */
export function isCatalogResult(start: string): boolean {
  return new RegExp(`^\\W*${CATALOG_MARK} \\w+ \\w+:`, 'm').test(start);
}

/** Clients differ in their separator, their quotes and what they print around the rows. The cells hold none of that. */
export function readCatalogResult(file: string, text: string): Definition[] {
  const rows = [...text.matchAll(new RegExp(`^[^\\w\\r\\n]*${CATALOG_MARK} .*`, 'gm'))].map(
    ({ 0: line, index }): CatalogRow => {
      const place = { file, start: index, end: index + line.length };
      const [cells = []] = parse(line.replace(/^\s*\|/, ''), {
        delimiter: [',', ';', '\t', '|'],
        relax_quotes: true,
        quote: '"',
        trim: true,
      }) as string[][];
      const [source = '', kind = '', database = '', schema = '', name = '', item = '', position, total, content = ''] =
        cells;
      // Every text ends in a mark, which shows that the client has not cut it short, and keeps its last spaces.
      if (!content.endsWith('~'))
        throw new Refusal(
          `the row of ${name || 'an object'} is cut short. Let the client save whole values, and run the query again`,
        );
      const exact = [database, schema, name].map((part) => (part === '-' ? '' : unescaped(part))) as CatalogRow['name'];
      return {
        source,
        kind,
        name: exact,
        item: unescaped(item),
        position: numberIn(position),
        total: numberIn(total),
        text: unescaped(content.slice(0, -1)),
        place,
      };
    },
  );
  // Many clients save only the rows that they have fetched so far, and a table would lose columns unnoticed.
  for (const {
    length,
    0: { total },
  } of groupsOf(rows, ({ source, total }) => `${source} ${total}`))
    if (length < total)
      throw new Refusal(`it has only ${length} of the result's ${total} rows. Let the client save them all`);
  const objects = groupsOf(rows, ({ source, kind, name, item }) =>
    JSON.stringify([source, name, kind === 'column' || item]),
  );
  return objects.flatMap((parts) => {
    const [{ source, kind, name: spelt, place }] = parts.sort((a, b) => a.position - b.position);
    const [, system = '', server] = source.split(' ');
    const [name, dialects] = [exactName(...spelt), dialectsNamed(system)];
    const common = { name, dialects, server: server && unescaped(server), isFetched: true };
    if (kind === 'column') {
      const columns = parts.map(({ item, text }) => ({
        name: { text: item, quoted: true },
        type: text.replace(/ generated$/, ''),
        isSkipped: text.endsWith(' generated'),
      }));
      return [{ ...common, kind: 'table' as const, variant: '', place, columns }];
    }
    const reader = new ChangeReader(dialects);
    reader.read({ text: parts.map((part) => part.text).join(''), place });
    return replay([{ changes: reader.changes, dialect: dialects?.[0] ?? 'generic' }]).definitions.map((each) => ({
      ...each,
      ...common,
    }));
  });
}

/** Clients may print `1,000` or `1000.0`. */
function numberIn(cell = ''): number {
  return Number(cell.replace(/\.0{1,2}$|\.0{4,}$|\D/g, ''));
}

interface DbtCatalog {
  nodes?: Record<string, DbtNode>;
  sources?: Record<string, DbtNode>;
}

interface DbtNode {
  metadata?: { database?: string | null; schema?: string; name?: string };
  columns?: Record<string, { name?: string; type?: string; index?: number }>;
}

export function isDbtCatalog(start: string): boolean {
  return /"dbt_schema_version"\s*:\s*"[^"]*\/catalog\//.test(start);
}

/** It has the columns of tables and views, but no view's query. */
export function readDbtCatalog(file: string, text: string): Definition[] {
  try {
    const { nodes, sources } = JSON.parse(text) as DbtCatalog;
    return Object.values({ ...nodes, ...sources }).flatMap(({ metadata, columns = {} }): Definition[] => {
      const listed = Object.entries(columns).sort(([, a], [, b]) => Number(a.index) - Number(b.index));
      if (!metadata?.name || listed.length === 0) return [];
      const declared = listed.map(([key, { name, type }]) => ({
        name: { text: String(name || key), quoted: true },
        type: String(type ?? ''),
      }));
      const parts = [metadata.database, metadata.schema, metadata.name].map((part) => String(part ?? ''));
      return [{ kind: 'table', name: exactName(...parts), variant: '', place: startOf(file), columns: declared }];
    });
  } catch {
    throw new Refusal('it is not the JSON that "dbt docs generate" writes. Generate it again');
  }
}

/** The tables of a connection in `metadata/connections`. Users edit these schemas, and the tables move on. */
export function readStudioConnection(file: string, text: string): Definition[] {
  const { root } = parseXml(file, text);
  const connection = root?.children.find(({ name }) => name.endsWith('Connection'));
  const dialects = dialectsNamed(connection?.value('ProductId') ?? connection?.value('DatabaseType') ?? '');
  const visit = (element: XmlElement, owners: [database?: string, schema?: string]): Definition[] => {
    const type = element.value('xsi:type') ?? element.name;
    const name = element.value('name') ?? '';
    const columns = element.all('feature').map((column) => ({
      name: { text: column.value('name') ?? column.value('label') ?? '', quoted: true },
      type: column.value('sourceType') ?? '',
    }));
    if (columns.length > 0 && name)
      return [
        {
          kind: 'table',
          name: exactName(...owners.concat('', '').slice(0, 2), name),
          variant: '',
          place: element.startTag,
          dialects,
          columns,
          isWeak: true,
        },
      ];
    const spelt = name.startsWith('context.') ? '' : name.trim();
    const inner: typeof owners = type.endsWith('Catalog')
      ? [spelt]
      : type.endsWith('Schema')
        ? [owners[0], spelt]
        : owners;
    return element.all('ownedElement').flatMap((child) => visit(child, inner));
  };
  return root?.children.flatMap((child) => visit(child, [])) ?? [];
}

/** In lower case, and without parsing. They include the names of all tables that `readStudioConnection` gives. */
export function namesInStudioConnection(text: string): string[] {
  return findTags('', text, /<((?:\w+:)?ownedElement)\s/g).map((tag) => tag.value('name')?.toLowerCase() ?? '');
}
