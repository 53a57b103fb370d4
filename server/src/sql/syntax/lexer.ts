/** Cuts a text into tokens. In these patterns, `\uE000` and `\uE001` are the two ends of a hole's marker. */
import { DIALECT_KEYWORDS, type DialectRules } from '../dialects';
import { LimitError, LIMITS } from '../gaps';
import type { SqlText } from '../model';
import { words, type Token } from './cursor';

const SPACE = /[\s\u200B]+|--[^\n\r]*|\/\*[^]*?(?:\*\/|$)/y;
/** The two ends of MySQL's `/*!50001 CREATE VIEW … *\/`. */
const VERSION_MARK = /\/\*M?!(?!9{6})\d*|\*\/(?!\*)/y;
/** Oracle's `:new.total` is `new.total`. */
const ROW_COLON = /:(?=[a-z]\w*\.[\p{L}"])/iuy;
const COMMENT_MARK = /\/\*|\*\//g;
const HASH_COMMENT = /#[^\n\r]*/y;
const WORD = /#{0,2}[\p{L}\p{N}_\uE000][\p{L}\p{N}\p{M}_$#\uE000\uE001]*(?:@[\p{L}\uE000][\w.$\uE000\uE001]*)?/uy;
const NUMBER =
  /(?:0x[\da-f]+|(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:e[+-]?\d+)?)(?:\uE000\d+\uE001)*(?![\p{L}\p{N}_]|\.[a-z_])/iuy;
/** In `WHERE a = 1AND b = 2`, which databases accept, `1AND` is no name. */
const NUMBER_BEFORE_KEYWORD = /\d+(?=(?:and|or|then|else|end|as|from|where|group|order|union)\b)/iy;
const VARIABLE = /@{1,2}[\p{L}\p{N}_$#\uE000\uE001]+|:[\p{L}_][\p{L}\p{N}_]*|\$\{[^}\n]{0,200}\}|\$[a-z_]\w*/iuy;
const PARAMETER = /\?(?![|&](?!\|))|[$:]\d+/y;
const STRING_PREFIX = /(?:[nexbr]|u&|_utf8\w*|_latin1|_binary)?(?=')/iy;
const ORACLE_STRING = /n?q'(\S)/iy;
const DOLLAR_STRING = /\$(?:[a-z_]\w*)?\$/iy;
const ACCESS_DATE = /#[\d\uE000][\d/:. \uE000\uE001-]*#/y;
const SYMBOL = /\.\.|::|:=|=>|<=>|->>?|#>>?|[<>!^]=|<>|![<>]|\|\||&&|<<|>>|[@<]>|<@|!?~~?\*?|\?[|&]|[*+/-]=|=\*|[^]/y;
const DOT = /\s*\.\s*/y;
const DOT_OR_BANG = /\s*\.\s*|!(?!=)/y;
const COLUMN_POSITION = /\$\d+/y;
/** In `FROM⟨hole⟩` and `⟨hole⟩WHERE`, the hole brings the space. */
const GLUED_KEYWORD =
  /^(?:(select|from|where|and|or|by|in|join|into|set|values|like)\uE000|((?:\uE000\d+\uE001)+)(?:from|where|and|or|order|group|union|limit)$)/i;
/** `THEN .5` is a keyword and a number, not a dotted name. */
const NO_QUALIFIERS = words('SELECT WHERE AND OR THEN ELSE WHEN BY BETWEEN');
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
/** JDBC's `{fn now()}` and `{d '2024-01-31'}` are read as plain brackets, without their first word. */
const JDBC_ESCAPES = words('FN OJ D T TS');
const SHORT_FORMS: Record<string, string> = { SEL: 'SELECT', INS: 'INSERT', UPD: 'UPDATE', DEL: 'DELETE' };

/**
 * A stray or unclosed bracket becomes a symbol that no reader accepts. So does an unclosed quote, with all that
 * follows it, since that may be a secret.
 */
export function tokenise(text: string, rules: DialectRules, within?: SqlText, offset = 0): Token[] {
  const tokens = new Lexer(text, rules).run();
  const place = (token: Token): void => {
    Object.assign(token, { start: token.start + offset, end: token.end + offset, within });
    token.children.forEach(place);
  };
  if (within || offset > 0) tokens.forEach(place);
  return tokens;
}

/** The SQL inside a string, such as a function's body. Its tokens keep their places unless escapes have moved them. */
export function tokeniseString(string: Token, rules: DialectRules): Token[] {
  const { text, start, end, within, index: quoteLength } = string;
  return end - start === text.length + 2 * quoteLength
    ? tokenise(text, rules, within, start + quoteLength)
    : tokenise(text, rules, { text, builtAt: { start, end, within } });
}

class Lexer {
  private position = 0;
  private parameters = 0;
  private isUnclosed = false;
  private hasEscapes = true;
  private hasNesting = true;

  constructor(
    private readonly text: string,
    private readonly rules: DialectRules,
  ) {}

  run(): Token[] {
    const top: Token[] = [];
    const open: Token[] = [];
    for (let startsLine = this.skipSpace(); this.position < this.text.length; startsLine = this.skipSpace()) {
      const token = this.token();
      token.startsLine = startsLine;
      if (this.rules.shortForms) token.word = SHORT_FORMS[token.word] ?? token.word;
      const group = open.at(-1);
      if (group && token.word === CLOSERS[group.text]) {
        if (group.text === '{' && JDBC_ESCAPES.has(group.children[0]?.word ?? '')) group.children.shift();
        Object.assign(group, { kind: 'brackets', word: group.text === '[' ? '[]' : '()', end: token.end });
        open.pop();
        continue;
      }
      (group?.children ?? top).push(token);
      if (token.kind === 'symbol' && token.word in CLOSERS && open.push(token) > LIMITS.depth)
        throw new LimitError(`nests brackets more than ${LIMITS.depth} deep`);
    }
    return [...top, ...open.flatMap((unclosed) => unclosed.children.splice(0))];
  }

  /** Skips comments too, and says whether the next token is the first on its line. */
  private skipSpace(): boolean {
    const start = this.position;
    const { hashComments, versionedComments, nestedComments } = this.rules;
    while (
      (versionedComments && this.match(VERSION_MARK)) ||
      (nestedComments && this.skipNestedComment()) ||
      this.match(SPACE) ||
      (hashComments && this.match(HASH_COMMENT))
    );
    return start === 0 || /[\n\r]/.test(this.text.slice(start, this.position));
  }

  /** One that never closes that way, as with a path `in/*.csv` in it, is left to end at its first closing mark. */
  private skipNestedComment(): boolean {
    if (!this.hasNesting || !this.text.startsWith('/*', this.position)) return false;
    COMMENT_MARK.lastIndex = this.position;
    for (let depth = 0, mark; (mark = COMMENT_MARK.exec(this.text));) {
      depth += mark[0] === '/*' ? 1 : -1;
      if (depth === 0) return (this.position = COMMENT_MARK.lastIndex) > 0;
    }
    this.hasNesting = false;
    return false;
  }

  private token(): Token {
    const start = this.position;
    const content = this.string();
    if (this.isUnclosed) return this.unclosed(start);
    if (content !== undefined) {
      const index = this.text[start] === '$' ? this.text.indexOf('$', start + 1) + 1 - start : 1;
      return { ...this.made('string', start), text: content, index };
    }
    if (this.rules.declareOpensBlock && !this.rules.colonVariables) this.match(ROW_COLON);
    if (this.match(NUMBER) ?? this.match(NUMBER_BEFORE_KEYWORD)) return this.made('number', start);
    const name = this.name();
    if (this.isUnclosed) return this.unclosed(start);
    if (name) return name;
    if (this.match(VARIABLE)) return this.made('variable', start);
    const parameter = this.match(PARAMETER);
    if (parameter)
      return {
        ...this.made('parameter', start),
        index: parameter === '?' ? ++this.parameters : Number(parameter.slice(1)),
      };
    const word = this.match(SYMBOL) ?? '';
    return { ...this.made('symbol', start), word };
  }

  private string(): string | undefined {
    const start = this.position;
    const oracle = this.match(ORACLE_STRING)?.at(-1);
    if (oracle) return this.upTo(`${CLOSERS[oracle] ?? (oracle === '<' ? '>' : oracle)}'`);
    const tag = this.match(DOLLAR_STRING);
    if (tag) return this.upTo(tag);
    if (this.match(ACCESS_DATE)) return this.text.slice(start + 1, this.position - 1);
    const prefix = this.match(STRING_PREFIX);
    const escapes = this.hasEscapes && (this.rules.backslashEscapes || prefix?.toUpperCase() === 'E');
    if (prefix !== undefined) return this.quoted("'", { escapes });
    if (this.text[start] !== '"' || !this.rules.doubleQuotedStrings) return undefined;
    const content = this.quoted('"', { escapes });
    if (this.text[this.position] !== '.') return content;
    // `"orders".id` shows a MySQL that runs with ANSI_QUOTES, so this is a name after all.
    this.position = start;
    return undefined;
  }

  private name(): Token | undefined {
    const start = this.position;
    const parts = this.part();
    const first = parts?.[0];
    if (!parts || !first) return undefined;
    const word = first.quoted ? '' : first.text.toUpperCase();
    const dot = this.rules.bangQualifies ? DOT_OR_BANG : DOT;
    for (let end = this.position; !NO_QUALIFIERS.has(word) && this.match(dot); end = this.position) {
      // `sales..orders` leaves the schema out, but PL/SQL's `first..last` is a range.
      if (this.rules.declareOpensBlock && !this.rules.colonVariables && this.text[this.position] === '.') {
        this.position = end;
        break;
      }
      if (this.match(DOT)) parts.push({ text: '', quoted: false });
      if (this.text[this.position] === '*') {
        this.position++;
        return { ...this.made('star', start), parts };
      }
      const next = this.part();
      if (!next) {
        this.position = end;
        break;
      }
      if (parts.push(...next) > LIMITS.depth) throw new LimitError(`has a name of more than ${LIMITS.depth} parts`);
    }
    const isPlain = parts.length > 1 || (DIALECT_KEYWORDS.has(word) && !this.rules.keywords?.includes(word));
    return { ...this.made('name', start), parts, word: isPlain ? '' : word };
  }

  /** What stands between two dots of a name. Only BigQuery's `` `sales.orders` `` gives several parts. */
  private part(): Token['parts'] | undefined {
    const start = this.position;
    const quote = this.text[start] ?? '';
    if (quote === '"' || quote === '`' || (quote === '[' && this.rules.bracketNames)) {
      const content = this.quoted(CLOSERS[quote] ?? quote);
      if (content === undefined) return undefined;
      return (this.rules.pathNames ? content.split('.') : [content]).map((text) => ({ text, quoted: true }));
    }
    const word = this.match(WORD) ?? (this.rules.columnPositions ? this.match(COLUMN_POSITION) : undefined);
    if (!word) return undefined;
    const glued = word.includes('\uE000') ? GLUED_KEYWORD.exec(word) : null;
    const text = glued?.[1] ?? glued?.[2] ?? word;
    this.position = start + text.length;
    return [{ text, quoted: false }];
  }

  private quoted(closer: string, { escapes }: { escapes?: boolean } = {}): string | undefined {
    const { text, position: start } = this;
    for (let at = start + 1; at < text.length; at++) {
      if (escapes && text[at] === '\\') at++;
      else if (text[at] === closer && text[at + 1] === closer) at++;
      else if (text[at] === closer) {
        this.position = at + 1;
        const content = text.slice(start + 1, at).replaceAll(closer + closer, closer);
        return escapes ? content.replace(/\\([\\'"])/g, '$1') : content;
      }
    }
    // `'C:\data\'` never closes with escapes, which shows a server that runs without them.
    if (escapes) {
      this.hasEscapes = false;
      return this.quoted(closer);
    }
    this.isUnclosed = true;
    return undefined;
  }

  private upTo(closer: string): string | undefined {
    const end = this.text.indexOf(closer, this.position);
    this.isUnclosed = end < 0;
    if (this.isUnclosed) return undefined;
    const content = this.text.slice(this.position, end);
    this.position = end + closer.length;
    return content;
  }

  private unclosed(start: number): Token {
    this.position = this.text.length;
    return { ...this.made('symbol', start), word: "'" };
  }

  private match(pattern: RegExp): string | undefined {
    const start = (pattern.lastIndex = this.position);
    if (!pattern.test(this.text)) return undefined;
    this.position = pattern.lastIndex;
    return this.text.slice(start, this.position);
  }

  private made(kind: Token['kind'], start: number): Token {
    const text = this.text.slice(start, this.position);
    return { kind, word: '', text, parts: [], children: [], index: 0, start, end: this.position, startsLine: false };
  }
}
