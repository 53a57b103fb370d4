/** What a component is told to do. `diff` compares it, and a load's specification prints it. */
import type { Instruction } from '../model/job-lineage';
import type { PlacedText } from '../model/place';
import { tokensOf } from '../model/tokens';
import { memoized } from '../talend/memoized';
import { isSecretName, redact, redactLiterals } from '../talend/secrets';
import type { TableRow } from '../talend/settings';
import type { XmlElement } from '../talend/xml-element';
import type { ComponentContext } from './context/index';
import { branchesOf } from './database/output';
import { isSecretEntry, isSet, tablesOf } from './rows/mapper';

type Kind = Instruction['kind'];

/** By the name that a setting is stored under. One that is off, blank or `NONE` gives no instruction. */
const SETTINGS = new Map<string, { kind: Kind; name: string; onlyIf?: string }>(
  (
    [
      ['action', 'action on table', 'TABLE_ACTION tableAction TABLEACTION'],
      ['action', 'action on data', 'DATA_ACTION dataAction outputAction DML_TYPE ACTION ACTION_ON_DATA SAVEMODE'],
      ['action', 'method', 'METHOD HTTP_METHOD'],
      ['action', 'append', 'APPEND APPEND_FILE APPEND_SHEET'],
      ['action', 'clear the table', 'CLEAR_TABLE clearDataInTable DROP'],
      ['action', 'update on a duplicate key', 'ON_DUPLICATE_KEY_UPDATE'],
      ['action', 'remove the source', 'REMOVE_FILE'],
      ['key', 'upsert key', 'upsertKeyColumn UPSERT_KEY_COLUMN SK_FIELD'],
      ['key', 'source keys', 'SOURCE_KEYS'],
      ['key', 'unique key', 'UNIQUE_KEY'],
      ['key', 'rows kept for a key', 'KEYS_MANAGEMENT'],
      ['join', 'inner join', 'USE_INNER_JOIN'],
      ['join', 'join key', 'JOIN_KEY'],
      ['option', 'type 0 fields', 'L0_FIELDS', 'USE_L0'],
      ['option', 'type 1 fields', 'L1_FIELDS', 'USE_L1'],
      ['option', 'type 2 fields', 'L2_FIELDS', 'USE_L2'],
      ['option', 'type 3 fields', 'L3_FIELDS', 'USE_L3'],
      ['option', 'each duplicate only once', 'ONLY_ONCE_EACH_DUPLICATED_KEY'],
      ['option', 'sort by', 'CRITERIA'],
      ['option', 'operations', 'OPERATIONS'],
      ['option', 'conditions', 'CONDITIONS'],
      ['option', 'conditions are joined by', 'LOGICAL_OP'],
      ['option', 'substitutions', 'SUBSTITUTIONS'],
      ['option', 'rows taken', 'RANGE LIMIT'],
      ['option', 'header rows', 'HEADER'],
      ['option', 'footer rows', 'FOOTER'],
      ['option', 'write a header', 'INCLUDEHEADER'],
      ['option', 'field separator', 'FIELDSEPARATOR'],
      ['option', 'text enclosure', 'TEXT_ENCLOSURE', 'CSV_OPTION'],
      ['option', 'trim all columns', 'TRIMALL TRIM_ALL_COLUMN'],
      ['option', 'loop on', 'LOOP_QUERY JSON_LOOP_QUERY'],
      ['option', 'parameters', 'SET_PREPAREDSTATEMENT_PARAMETERS', 'USE_PREPAREDSTATEMENT'],
      ['option', 'parameters', 'SP_ARGS'],
      ['option', 'procedure', 'SP_NAME'],
      ['option', 'die on error', 'DIE_ON_ERROR DIEONERROR DIE_ON_CHILD_ERROR dieOnError'],
      ['code', 'code', 'CODE CODE_MAIN'],
      ['code', 'start code', 'CODE_START'],
      ['code', 'end code', 'CODE_END'],
      ['code', 'condition', 'ADVANCED_COND', 'USE_ADVANCED'],
    ] as [Kind, string, string, string?][]
  ).flatMap(([kind, name, stored, onlyIf]) => stored.split(' ').map((each) => [each, { kind, name, onlyIf }] as const)),
);

const MATCH_MODES: Record<string, string> = {
  UNIQUE_MATCH: 'unique match (the last row for a key)',
  FIRST_MATCH: 'first match',
  ALL_MATCHES: 'all matches',
  ALL_ROWS: 'all rows',
};

export function instructionsOf(context: ComponentContext, { isWriter }: { isWriter: boolean }): Instruction[] {
  const own = [...ofSettings(context), ...ofMapper(context), ...ofLinks(context)];
  if (!isWriter) return own;
  const { flows, component } = context;
  const action = own.find(({ name }) => name === 'action on data');
  if (action) action.branches = branchesOf(context);
  const list = (kind: Kind, name: string, columns: string[]): Instruction[] =>
    columns.length > 0 ? [{ kind, name, value: columns.join(', '), place: component.place }] : [];
  const names = flows.columns.map(({ physicalName }) => physicalName);
  const marked = flows.columns.flatMap(({ isKey, physicalName }) => (isKey ? physicalName : []));
  const exceptions = (action?.branches ?? []).flatMap(({ statement, columns, keys }) => [
    ...list('key', `${statement} keys`, keys.join() === marked.join() ? [] : keys),
    ...list(
      'action',
      `left out of the ${statement}`,
      statement === 'delete' ? [] : names.filter((name) => !columns.includes(name) && !keys.includes(name)),
    ),
  ]);
  return [...own, ...list('key', 'keys', action ? marked : []), ...exceptions];
}

function ofSettings({ settings }: ComponentContext): Instruction[] {
  // Listing the names in a component's JSON is slow, and so is asking a plain component for every name here.
  return (settings.areJson ? [...SETTINGS.keys()] : settings.names).flatMap((stored): Instruction[] => {
    const known = SETTINGS.get(stored);
    const code = known && (!known.onlyIf || settings.isOn(known.onlyIf)) ? settings.text(stored) : undefined;
    if (!known || !code) return [];
    const { kind, name } = known;
    if (kind === 'code') return ofCode(name, code);
    const value = code.text.trim() || settings.table(stored).flatMap(describeRow).join('\n');
    if (/^(?:false|NONE|0|""|)$/.test(value)) return [];
    return [{ kind, name, value: value === 'true' ? 'yes' : redact(value), place: code.place }];
  });
}

/** A row of a table such as tSortRow's: `price num desc`. A ticked box is shown by its name. */
function describeRow({ KEY_ATTRIBUTE: isKey, ...row }: TableRow): string[] {
  if (isKey?.text === 'false') return [];
  const cells = Object.entries(row).flatMap(([name, cell]) => {
    const text = cell?.text.trim() ?? '';
    return text === 'true' ? `(${name.toLowerCase().replaceAll('_', ' ')})` : /^(?:false|)$/.test(text) ? [] : text;
  });
  return [cells.some(isSecretName) ? redactLiterals(cells.join(' ')) : cells.join(' ')];
}

function ofMapper({ component, flows }: ComponentContext): Instruction[] {
  // An input table stays behind when its link is deactivated, and does nothing.
  const isLinked = (table: XmlElement): boolean => flows.inputs.some(({ link }) => link.label === table.value('name'));
  const inputs = tablesOf(component.data, 'input').filter(isLinked);
  const used = new Set([...inputs, ...tablesOf(component.data, 'output')]);
  const tables = component.data?.children.filter((table) => used.has(table)) ?? [];
  return tables.flatMap((table): Instruction[] => {
    const about = { flow: table.value('name'), place: table.startTag };
    const filter = isSet(table, 'activateExpressionFilter')
      ? ofCode('filter', table.text('expressionFilter'), about.flow)
      : [];
    if (table === inputs[0]) return filter;
    if (inputs.includes(table)) {
      const keys = table.children.flatMap((entry) => joinKeys(entry));
      const mode = keys.length > 0 ? table.value('matchingMode') || 'UNIQUE_MATCH' : 'ALL_ROWS';
      const reloading = /RELOAD/.test(table.value('lookupMode') ?? '') ? ', reloaded for each row' : '';
      const manner = `${isSet(table, 'innerJoin') ? 'inner' : 'left outer'} join, ${MATCH_MODES[mode] ?? mode}${reloading}`;
      const lookup = { manner, keys: mode === 'ALL_ROWS' ? [] : keys };
      const on = lookup.keys.map(([column, condition]) => `${about.flow}.${column} ${condition}`).join(' and ');
      const value = on ? `${manner}, on ${on}` : manner;
      return [{ kind: 'join', name: 'lookup', value, lookup, ...about }, ...filter];
    }
    const caught = [
      ...(isSet(table, 'reject') ? ["the rows that fail the other outputs' filters"] : []),
      ...(isSet(table, 'rejectInnerJoin') ? ['the rows that an inner join rejects'] : []),
    ];
    return [...caught.map((value): Instruction => ({ kind: 'reject', name: 'output', value, ...about })), ...filter];
  });
}

function joinKeys(entry: XmlElement, { isInSecret = false } = {}): [column: string, condition: string][] {
  const code = entry.name === 'globalMapKeysValues' ? undefined : entry.value('expression')?.trim();
  const isSecret = isInSecret || isSecretEntry(entry);
  const below = entry.children.flatMap((child) => joinKeys(child, { isInSecret: isSecret }));
  if (!code) return below;
  const condition = `${entry.value('operator') || '='} ${(isSecret ? redactLiterals : redact)(code)}`;
  return [[entry.value('name') ?? '', condition], ...below];
}

function ofLinks({ node }: ComponentContext): Instruction[] {
  const rejects = node.outgoing
    .filter(({ link }) => /REJECT|DUPLICATE/.test(link.connector))
    .map(({ link, target }): Instruction => {
      const value = `the rejected rows, to a ${target.component.type}`;
      return { kind: 'reject', name: 'output', value, flow: link.label, place: link.place };
    });
  const conditions = node.incoming.flatMap(({ kind, link }) => (kind === 'if' ? ofCode('run if', link.condition) : []));
  return [...rejects, ...conditions];
}

function ofCode(name: string, code: PlacedText | undefined, flow?: string): Instruction[] {
  const checksum = checksumOfLiterals(code?.text ?? '');
  if (!code || checksum === null) return [];
  return [{ kind: 'code', name, value: redact(code.text.trim()), place: code.place, flow, checksum }];
}

/** Null for a text that holds no code. */
const checksumOfLiterals = memoized((code) => {
  const tokens = tokensOf(code, 'java');
  if (tokens.length === 0) return null;
  // A literal that names a flow's column, such as "row1.id", changes when the flow is renamed.
  const literals = tokens.filter((token) => token.startsWith('"') && !/^"\w+\.\w+"$/.test(token));
  // Sixteen bits notice a change, and are too few to give a password away.
  return [...literals.join('')].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 65_521, 0);
});
