/** Reads what a script's statements do to a database's objects. */
import type { Place } from '../model/place';
import { dialects, type DialectRules } from '../sql/dialects';
import { LimitError } from '../sql/gaps';
import type { Dialect, SqlIdentifier, SqlSpan, SqlText } from '../sql/model';
import { readScript } from '../sql/syntax/blocks';
import { Cursor } from '../sql/syntax/cursor';
import { tokenise } from '../sql/syntax/lexer';
import type { Call, ColumnChange, Routine, Statement } from '../sql/syntax/tree';
import { ScriptCutter, type Excerpt } from './cutter';
import { guessDialects } from './dialect';
import { lastName, type Definition, type DefinitionKind } from './model';

type Name = SqlIdentifier[];

export type Change =
  /** A table that takes columns from others has its `statement`, which is traced once those are known. */
  | { kind: 'define'; definition: Definition; statement?: string; ifNotExists?: boolean }
  | { kind: 'alter'; name: Name; columns: ColumnChange[] }
  | { kind: 'rename'; name: Name; to: Name }
  | { kind: 'drop'; of: DefinitionKind; name?: Name; variant?: string };

export interface Script {
  changes: Change[];
  dialect: Dialect;
  /** Where its statements stand, for a file that is too large to be read as one text. */
  excerpts: Excerpt[];
  /** Statements that define something and could not be read. */
  unread: Place[];
}

/** A qualifier that Flyway, Liquibase, sqlcmd, SQL*Plus, Jinja or a PostgreSQL extension fills in. */
const PLACEHOLDER = /["`[]?(?:\$\{[^}]+\}|\$\(\w+\)|&&?\w+\.?(?=\.)|\{\{\w+\}\}|@\w+@)["`\]]?\./g;

export function readDefinitionScript(file: string, chunks: Iterable<string>, given?: Dialect): Script {
  let cutter: ScriptCutter | undefined;
  let fitting = given && [given];
  for (const chunk of chunks) {
    if (!cutter) fitting ??= guessDialects(chunk);
    (cutter ??= new ScriptCutter(fitting?.[0] ?? 'generic')).push(chunk);
  }
  const reader = new ChangeReader(fitting);
  const excerpts = cutter?.end() ?? [];
  for (const { text, start } of excerpts)
    reader.read({ text: withoutPlaceholders(text), place: { file, start, end: start + text.length } });
  return { changes: reader.changes, dialect: fitting?.[0] ?? 'generic', excerpts, unread: reader.unread };
}

/** `${schema}.orders` is read as `orders`, where the object that the statement defines lies there too. Offsets stay. */
function withoutPlaceholders(text: string): string {
  const ownName = /^[^(\n]*?\b(?:table|view|proc|procedure|function|package|body|trigger|synonym|exists)\s+(\S+)/i.exec(
    text,
  )?.[1];
  return (ownName?.match(PLACEHOLDER) ?? ([] as string[])).reduce(
    (whole, qualifier) =>
      whole
        .replaceAll(`.${qualifier}`, () => '..'.padEnd(qualifier.length + 1))
        .replaceAll(qualifier, () => ' '.repeat(qualifier.length)),
    text,
  );
}

export class ChangeReader {
  readonly changes: Change[] = [];
  readonly unread: Place[] = [];
  private readonly rules: DialectRules;
  private database?: SqlIdentifier;
  private path: Name = [];

  constructor(private readonly fitting: Dialect[] | undefined) {
    this.rules = dialects[fitting?.[0] ?? 'generic'];
  }

  read(source: SqlText & { place: Place }): void {
    try {
      const statements = readScript(new Cursor(tokenise(source.text, this.rules, source), this.rules));
      const [first] = statements;
      // Snowflake's `GET_DDL` leaves names bare, under the database and the schema that it has just created.
      const [, level, name] =
        /^create\s+or\s+replace\s+(?:transient\s+)?(database|schema)\s+(\S+)/i.exec(source.text) ?? [];
      if (name) return this.read({ ...source, text: `USE ${level} ${name}` });
      if (first?.kind === 'opaque' && first.gap.reason === 'unparsed-sql') this.unread.push(source.place);
      for (const statement of statements) this.add(statement, source);
    } catch (error) {
      if (!(error instanceof LimitError || error instanceof RangeError)) throw error;
      this.unread.push(source.place);
    }
  }

  private add(statement: Statement, source: SqlText & { place: Place }): void {
    const { changes } = this;
    switch (statement.kind) {
      case 'use':
        if (statement.level === 'database' || statement.name.length > 1) this.database = statement.name[0];
        this.path = statement.level === 'database' ? [] : (statement.path ?? statement.name.slice(-1));
        break;
      case 'create': {
        const { table, view, declared, span, like, query, shape, ifNotExists } = statement;
        if (statement.temporary || /^[#@]/.test(lastName(table))) break;
        const code = codeAt(span, source);
        const definition = {
          ...this.definition(view ? 'view' : 'table', table, code),
          ...(view ? { code } : { columns: declared }),
        };
        const borrows = !view && (like ?? query ?? shape);
        changes.push({ kind: 'define', definition, ifNotExists, statement: borrows ? code.text : undefined });
        break;
      }
      case 'routine':
        changes.push({ kind: 'define', definition: this.routine(statement, codeAt(statement.span, source)) });
        break;
      case 'synonym':
        changes.push({
          kind: 'define',
          definition: { ...this.definition('synonym', statement.name, source), target: statement.target },
        });
        break;
      case 'alter':
        if (statement.changes.length > 0)
          changes.push({ kind: 'alter', name: this.qualified(statement.table), columns: statement.changes });
        break;
      case 'rename':
        changes.push({ kind: 'rename', name: this.qualified(statement.table), to: this.qualified(statement.to) });
        break;
      case 'drop':
        changes.push({ kind: 'drop', of: 'table', name: this.qualified(statement.table) });
        break;
      case 'drop-code': {
        const { role, name, types, table } = statement;
        if (role === 'trigger')
          changes.push({ kind: 'drop', of: role, name: table && this.qualified(table), variant: lastName(name) });
        else
          changes.push({
            kind: 'drop',
            of: role === 'synonym' || role === 'package' ? role : 'routine',
            name: this.qualified(name),
            variant: this.rules.overloads ? types?.join() : undefined,
          });
        break;
      }
      // A migration guards its statements with `IF NOT EXISTS`, so all are taken as run.
      case 'block':
        return statement.body.forEach((each) => this.add(each, source));
      case 'choice':
        return statement.branches.forEach(({ body }) => body.forEach((each) => this.add(each, source)));
      case 'dynamic':
        return statement.text.kind === 'literal'
          ? this.read({ text: statement.text.text ?? '', place: source.place })
          : undefined;
      case 'call':
        return lastName(statement.name) === 'sp_rename' ? this.rename(statement, source) : undefined;
    }
  }

  /** `EXEC sp_rename 'dbo.orders.total', 'amount', 'COLUMN'`. */
  private rename(call: Call, { place }: { place: Place }): void {
    const [old = '', name, what = 'OBJECT'] = call.arguments.map(({ value }) =>
      value.kind === 'literal' ? value.text : undefined,
    );
    const dot = old.lastIndexOf('.');
    const to = `[${name?.replace(/^\[|\]$/g, '')}]`;
    if (/^column$/i.test(what))
      this.read({ text: `ALTER TABLE ${old.slice(0, dot)} RENAME COLUMN ${old.slice(dot + 1)} TO ${to}`, place });
    if (/^object$/i.test(what)) this.read({ text: `ALTER TABLE ${old} RENAME TO ${to}`, place });
  }

  private routine({ role, name, parameters, trigger }: Routine, code: SqlText & { place: Place }): Definition {
    if (trigger) {
      const table =
        trigger.table.length === 1 && !this.rules.quotedBodies
          ? [...name.slice(0, -1), ...trigger.table]
          : trigger.table;
      return { ...this.definition('trigger', table, code), variant: lastName(name), code };
    }
    // Variants are sorted by name, and a package's head must come before its body.
    if (role.startsWith('package'))
      return { ...this.definition('package', name, code), variant: role === 'package' ? 'second' : 'first', code };
    const types = parameters.flatMap(({ type, isInput }) => (isInput ? [type] : []));
    return { ...this.definition('routine', name, code), variant: this.rules.overloads ? types.join() : '', code };
  }

  private definition(kind: DefinitionKind, name: Name, { place }: { place: Place }): Definition {
    const searchPath = this.rules.quotedBodies && this.path.length > 0 ? this.path : undefined;
    return { kind, name: this.qualified(name), variant: '', place, dialects: this.fitting, searchPath };
  }

  private qualified(name: Name): Name {
    const inSchema = name.length === 1 ? [...this.path.slice(0, 1), ...name] : name;
    if (!this.database || inSchema.length > 2) return inSchema;
    return [this.database, ...(inSchema.length === 1 ? [{ text: '', quoted: false }] : []), ...inSchema];
  }
}

/** One statement of an excerpt. One inside a string has the place of all. */
function codeAt(span: SqlSpan | undefined, source: SqlText & { place: Place }): SqlText & { place: Place } {
  const { place } = source;
  const text = (span?.within ?? source).text.slice(span?.start, span?.end);
  const isPlaced = span?.within === source && place.end - place.start === source.text.length;
  return {
    text,
    place: isPlaced ? { file: place.file, start: place.start + span.start, end: place.start + span.end } : place,
  };
}
