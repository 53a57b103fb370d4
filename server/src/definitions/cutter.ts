/**
 * Cuts the statements that define something out of a script, as its text streams by. Data, client commands and all
 * other statements are passed over and never kept, so a dump's size costs no memory.
 */
import { detached } from '../model/place';
import type { Dialect } from '../sql/model';

/** One statement, or several where only the parser can tell their ends. `line` and `character` count from 0. */
export interface Excerpt {
  text: string;
  start: number;
  line: number;
  character: number;
}

const WANTED =
  /(?:create|alter|drop|use|rename|database|do|replace\s+(?:view|proc|macro|function|trigger)\w*|set\s+(?:session\s+)?(?:search_path|schema|current)|exec(?:ute)?\s+(?:immediate|[\w.[\]]*sp_(?:rename|executesql)\]?))\b/iy;
const ROUTINE =
  /^(?:create|alter|replace)\s+(?:or\s+\w+\s+|(?:non)?editionable\s+|temp\w*\s+|definer\s*=\s*\S+\s+|\*\/\s*|\/\*!\d*\s*)*(?:proc|procedure|function|trigger|package|macro|type\s+body|event)\b/i;
const CREATE = /^\s*create\s/i;
const CLIENT_COMMAND = /^\s*(?:[\\.:@!]|(?:prompt|rem|remark|spool|whenever)\b)/i;
const CONNECT = /^\s*\\c(?:onnect)?\s+(?:.*dbname='([^']+)'|("[^"]+"|[\w$]+))/;
const NEW_DELIMITER = /^\s*(?:delimiter|--#SET\s+TERMINATOR|set\s+term)\s+(\S+)/i;
const BATCH_END = /^\s*(?:go(?:\s+\d+)?\s*;?|\/|@)\s*(?:--.*\s*)?$/i;
const COPIES_DATA = /^\s*\\?copy\s.*\sfrom\s+stdin\b/i;
/** The part of a migration that undoes it, as goose, dbmate, MyBatis and sql-migrate mark it. */
const UNDO = /^--\s*(?:\+goose\s+down|migrate:down|\/\/\s*@undo|\+migrate\s+down)/i;
const SIGNIFICANT = /['"`[;#]|--|\/\*|(?<![\w$])\$(?:[a-z_]\w*)?\$/gi;
const BLANK = /(?:\s|\/\*M?!(?!9{6})\d*|\*\/)*/y;
const ROW = /insert [^'\n;/$]*(?:'[^'\n\\]*'[^'\n;/$]*)*;?\r?/iy;
const MAX_ROW = 10_000;
/** A routine whose end we miss must not swallow a dump's data. */
const MAX_ROUTINE = 4_000_000;

export class ScriptCutter {
  private readonly excerpts: Excerpt[] = [];
  private state: 'between' | 'keeping' | 'skipping' | 'copying' | 'finished' = 'between';
  /** `head` is the start of a long text, which is then not read again. */
  private current?: Excerpt & { head?: string };
  /** Set once a routine's body has been a string, after which a semicolon ends it as it does any statement. */
  private hasQuotedBody = false;
  /** What ends the string, name or comment that is open. */
  private closer = '';
  /** Transact-SQL's comments nest. */
  private innerComments = 0;
  private hasEscapes = false;
  private delimiter = ';';
  private rest = '';
  private offset = 0;
  private line = 0;

  constructor(private readonly dialect: Dialect) {}

  push(chunk: string): void {
    const text = this.rest + chunk;
    const lineEnd = !text.includes('\n') && /\r./.test(text) ? '\r' : '\n';
    let start = 0;
    for (let end = text.indexOf(lineEnd); end >= 0; start = end + 1, end = text.indexOf(lineEnd, start)) {
      // Only `\.` ends the data of a `COPY`.
      const isData = this.state === 'copying' ? !text.startsWith('\\.', start) : this.skipsRow(text, start, end);
      if (!isData) this.take(text.slice(start, end + 1));
      this.offset += end + 1 - start;
      this.line++;
    }
    this.rest = text.slice(start);
  }

  end(): Excerpt[] {
    this.take(this.rest);
    this.close();
    return this.excerpts;
  }

  /** Most of a dump is one `INSERT` on each line, which need not be scanned mark by mark. */
  private skipsRow(text: string, start: number, end: number): boolean {
    const mayStart = (this.state === 'between' || this.state === 'skipping') && !this.closer && this.delimiter === ';';
    if (!mayStart || end - start > MAX_ROW || after(ROW, text, start) !== end) return false;
    this.state = text[end - 1] === ';' || text[end - 2] === ';' ? 'between' : 'skipping';
    return true;
  }

  private take(line: string): void {
    if (this.state === 'finished') return;
    if (this.state === 'copying') {
      this.state = 'between';
      return;
    }
    if (!this.closer && this.takeWhole(line)) return;
    let from = 0;
    for (let at = 0; at < line.length;) {
      if (this.closer) at = this.skipQuoted(line, at);
      else if (this.state === 'between' && this.begin(line, (at = after(BLANK, line, at)))) from = at;
      else if (at < line.length) {
        const [position, mark] = this.nextMark(line, at);
        at = mark === '--' || (mark === '#' && this.dialect === 'mysql') ? line.length : position + mark.length;
        if (mark === this.delimiter && (mark !== ';' || !this.isInRoutine(line.slice(from, position)))) {
          if (this.current) this.current.text += line.slice(from, position);
          this.close();
        } else this.open(mark, line, position);
      }
    }
    if (this.current) this.current.text += line.slice(from);
  }

  /** Deals with what only a line's start or its whole text shows. True if nothing is left to scan. */
  private takeWhole(line: string): boolean {
    const isKeeping = this.state === 'keeping';
    // mysqldump writes no line break inside a string, so its rows need no scanning.
    if (this.dialect === 'mysql' && !isKeeping && (line.startsWith('INSERT INTO `') || line.startsWith('('))) {
      const last = line.trimEnd().slice(-2);
      if (last === ');' || last === '),') {
        this.state = last === ');' ? 'between' : 'skipping';
        return true;
      }
    }
    const delimiter = NEW_DELIMITER.exec(line)?.[1];
    if (delimiter && (!isKeeping || this.delimiter !== ';' || /^(?:[;|]+|\$\$|\/\/)$/.test(delimiter))) {
      this.delimiter = delimiter;
      return this.close();
    }
    const isDivision =
      line.trim() === '/' && isKeeping && this.dialect !== 'oracle' && !this.current?.text.trimEnd().endsWith(';');
    if (BATCH_END.test(line) && !isDivision) return this.close();
    if (UNDO.test(line) || COPIES_DATA.test(line)) {
      this.close();
      this.state = UNDO.test(line) ? 'finished' : 'copying';
      return true;
    }
    if (isKeeping) {
      if (this.startsAnother(line)) this.close();
      return false;
    }
    const [, quoted, database = `"${quoted}"`] = CONNECT.exec(line) ?? [];
    if (CONNECT.test(line))
      this.excerpts.push({ text: `USE ${database}`, start: this.offset, line: this.line, character: 0 });
    // Many scripts end no statement at all, so a definition may start on any line.
    if (after(WANTED, line, after(BLANK, line, 0)) > after(BLANK, line, 0)) this.state = 'between';
    return CLIENT_COMMAND.test(line) && this.state === 'between';
  }

  private startsAnother(line: string): boolean {
    if (this.delimiter !== ';') return false;
    if (!this.isInRoutine(''))
      return CREATE.test(line) || (/^\s*insert\s.*\bvalues\b/i.test(line) && this.dialect === 'mssql');
    return (
      CREATE.test(line) &&
      (this.dialect === 'oracle' || ROUTINE.test(line.trimStart()) || /^create\s.*\bview\b/i.test(line))
    );
  }

  /** Starts a statement, unless only a comment or nothing is left of the line. */
  private begin(line: string, at: number): boolean {
    if (at >= line.length || /^(?:--|\/\*|#)/.test(line.slice(at, at + 2))) return false;
    this.state = after(WANTED, line, at) > at ? 'keeping' : 'skipping';
    if (this.state === 'keeping') this.current = { text: '', start: this.offset + at, line: this.line, character: at };
    return true;
  }

  private nextMark(line: string, at: number): [position: number, mark: string] {
    SIGNIFICANT.lastIndex = at;
    const found = SIGNIFICANT.exec(line);
    const own = this.delimiter === ';' ? -1 : line.indexOf(this.delimiter, at);
    if (own >= 0 && own <= (found?.index ?? Infinity)) return [own, this.delimiter];
    return found ? [found.index, found[0]] : [line.length, ''];
  }

  private open(mark: string, line: string, position: number): void {
    const { dialect } = this;
    if (mark === '/*') this.closer = /^M?!(?!9{6})/.test(line.slice(position + 2, position + 10)) ? '' : '*/';
    else if (mark === '[') this.closer = dialect === 'mssql' ? ']' : '';
    else if (/^['"`$]/.test(mark)) this.closer = mark;
    const before = line.slice(Math.max(0, position - 8), position);
    const oracle = mark === "'" && /\bn?q$/i.test(before) ? line[position + 1] : undefined;
    if (oracle) this.closer = `${')]}>'['([{<'.indexOf(oracle)] ?? oracle}'`;
    this.hasEscapes =
      /^['"]$/.test(this.closer) && (/^(?:mysql|snowflake|hive|bigquery)$/.test(dialect) || /\be$/i.test(before));
    if (
      mark.startsWith('$') ||
      (mark === "'" && /\bas\s*$/i.test(before) && dialect !== 'mssql' && dialect !== 'mysql')
    )
      this.hasQuotedBody = true;
  }

  private skipQuoted(line: string, at: number): number {
    const inner = this.closer === '*/' && this.dialect === 'mssql' ? line.indexOf('/*', at) : -1;
    if (inner >= 0 && !line.slice(at, inner + 1).includes('*/')) {
      this.innerComments++;
      return inner + 2;
    }
    for (let end = line.indexOf(this.closer, at); end >= 0; end = line.indexOf(this.closer, end + 1)) {
      let slashes = 0;
      while (this.hasEscapes && end - slashes > at && line[end - slashes - 1] === '\\') slashes++;
      if (slashes % 2 === 1) continue;
      const { length } = this.closer;
      if (this.innerComments > 0) this.innerComments--;
      else this.closer = '';
      return end + length;
    }
    return line.length;
  }

  /** Whether a semicolon may lie inside the present statement. `more` is its text on this line. */
  private isInRoutine(more: string): boolean {
    const { current } = this;
    if (!current || this.hasQuotedBody || current.text.length > MAX_ROUTINE) return false;
    current.head ??= current.text.length > 300 ? current.text.slice(0, 300) : undefined;
    const head = (current.head ?? current.text + more).slice(0, 300);
    if (!ROUTINE.test(head) || (/^alter/i.test(head) && this.dialect !== 'mssql')) return false;
    return this.dialect !== 'postgres' || /\bbegin\s+atomic\b/i.test(current.text + more);
  }

  private close(): true {
    const { current } = this;
    if (current)
      this.excerpts.push({
        text: detached(current.text),
        start: current.start,
        line: current.line,
        character: current.character,
      });
    [this.state, this.current, this.hasQuotedBody] = ['between', undefined, false];
    return true;
  }
}

function after(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}
