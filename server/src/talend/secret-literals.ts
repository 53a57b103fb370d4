import { isSecretName, takesSecrets } from './secret-names';
import type { Token } from './tokens';

/** Finds the literals that stand where a secret would, by what surrounds them in SQL, Java, JSON or XML. */

const BINDS = /^(?:=|:=|=>|:|==|!=|<>|like|ilike|regexp|in|default|equals\w*|contentequals|compareto\w*|matches)$/;
const ENDS_CLAUSE = /^(?:[,;?]|&&?|and|or|from|where|when|then|else|on|join|group|order|having|union|select|set)$/;
const OPENS = /^(?:[([{]|case)$/;
const CLOSES = /^(?:[)\]}]|end)$/;
/** As in `DECLARE @pwd varchar(20) NOT NULL = 'x'`, a few words may stand between a name and its value. */
const MAX_WORDS_BEFORE_VALUE = 6;
/** Keeps the work linear in a text that is all names and open brackets. */
const MAX_CLAUSE_TOKENS = 2000;

/** The first words of a statement that manages logins, links, keys or credentials. */
const MANAGES_SECRETS =
  /\b(?:(?:create|alter|open|backup|restore|add|administer)\s+(?:(?:or|replace|public|shared|database|scoped|external|master|a?symmetric|service|application|foreign|temporary|persistent|storage|api|security|encryption|column)\s+){0,4}(?:user|role|login|link|server|credential|secret|key|certificate|stage|subscription|integration|connection|wrapper|authorization|data\s+source)|grant|connect\s+to|pragma\s+\w*key|attach\s+database|change\s+(?:master|replication)|set\s+(?:password|role|encryption))\b/i;

export function secretLiterals(all: Token[]): Set<Token> {
  const found = new Set<Token>();
  if (!all.some(isLiteral)) return found;
  const tokens = all.filter(({ kind }) => kind !== 'comment');
  const words = tokens.map(({ kind, text }) => (kind === 'literal' ? "'" : text.toLowerCase()));
  const word = (at: number): string => words[at] ?? '';
  const take = (from: number, to: number): void => {
    for (const token of tokens.slice(from, to)) if (isLiteral(token)) found.add(token);
  };

  /** The first token from here on that `ends` accepts outside brackets, or that closes a bracket around it. */
  const endOf = (from: number, ends: RegExp): number => {
    let [at, depth] = [from, 0];
    for (; at < words.length && at < from + MAX_CLAUSE_TOKENS; at++) {
      if (depth === 0 && (CLOSES.test(word(at)) || ends.test(word(at)))) break;
      depth += OPENS.test(word(at)) ? 1 : CLOSES.test(word(at)) ? -1 : 0;
    }
    return at;
  };

  /** `password = md5('x')`, `upper(pwd) in ('X')`, `PASSWORD 'x'`, `put("token", "x")`, `setPassword("x")`. */
  const takeValueAfter = (name: number): void => {
    let at = name + 1;
    if (word(name) === "'" && /^(?:,|then)$/.test(word(at))) return take(at, endOf(at + 1, ENDS_CLAUSE));
    if (word(startOfName(name) - 1) === 'case') return take(at, endOf(at, /^;$/));
    if (word(startOfName(name) - 2) === 'switch') return take(at, endOf(at + 2, /^$/));
    while (/^[)\]`]$/.test(word(at))) at++;
    const operator = /^(?:\+ =|(?:not )?between \S+ and|is (?:not )?distinct from)/.exec(
      words.slice(at, at + 4).join(' '),
    );
    if (operator) return take(at, endOf(at + operator[0].split(' ').length, ENDS_CLAUSE));
    const mayFollowUnbound = at === name + 1;
    for (let skipped = 0; skipped < MAX_WORDS_BEFORE_VALUE && !BINDS.test(word(at)); skipped++, at++) {
      if (ENDS_CLAUSE.test(word(at)) || /^(?:[+<>)\]}]|\|\||)$/.test(word(at))) return;
      const end = word(at) === '(' ? endOf(at + 1, /^;$/) : at;
      if (mayFollowUnbound) take(at, end + 1);
      at = end;
    }
    if (!BINDS.test(word(at))) return;
    // Both sides of `password = isTest ? "a" : "b"` are passwords, and neither of `password == null ? "a" : "b"`.
    const end = endOf(at + 1, ENDS_CLAUSE);
    take(at, word(end) === '?' && word(at) === '=' ? endOf(end, /^[,;]$/) : end);
  };

  /** Where `a.b.password` or `@password` starts. */
  const startOfName = (name: number): number => {
    let at = name;
    while (word(at - 1) === '.' && at > 1) at -= 2;
    return /^[@:`[]$/.test(word(at - 1)) ? at - 1 : at;
  };

  /** `'x' = u.password`, `md5('x') as password`, `'x' password`, `"x".equals(row1.password)`. */
  const takeValueBefore = (name: number): void => {
    let last = startOfName(name) - 1;
    if (word(last) === '(' && BINDS.test(word(last - 1)) && word(last - 2) === '.') last -= 3;
    else if (/^(?:as|==?|!=|<>)$/.test(word(last))) last--;
    else if (word(last) !== "'" || !/^(?:,|from|)$/.test(word(name + 1))) return;
    let first = last;
    for (let depth = 0; first > 0 && first > last - MAX_CLAUSE_TOKENS; first--) {
      depth += CLOSES.test(word(first)) ? 1 : OPENS.test(word(first)) ? -1 : 0;
      if (depth <= 0) break;
    }
    take(first, last + 1);
  };

  /** The starts and ends of the items of a list. */
  const itemsFrom = (start: number): [number, number][] => {
    const items: [number, number][] = [];
    for (let at = start - 1; items.length === 0 || word(at) === ','; at = items.at(-1)?.[1] ?? words.length)
      items.push([at + 1, endOf(at + 1, /^(?:[,;]|from|union)$/)]);
    return items;
  };

  /** `nvl(password, 'x')`, `Objects.equals("x", row1.password)`, `env.put(Context.SECURITY_CREDENTIALS, "x")`. */
  const takeFellowArguments = (open: number): void => {
    const items = itemsFrom(open + 1);
    const isName = ([from, to]: [number, number]): boolean =>
      tokens[to - 1]?.kind === 'word' && startOfName(to - 1) === from && isSecretName(tokens[to - 1]?.text ?? '');
    if (items.some(isName) && word(items[0]?.[0] ?? 0) !== 'select') for (const item of items) take(...item);
  };

  /** `(name, password) VALUES ('a', 'x'), ('b', 'y')`, and likewise with `SELECT` or `=`. */
  const takeByPosition = (open: number): void => {
    const columns = itemsFrom(open + 1);
    const areSecret = columns.map(([from, to]) => tokens.slice(from, to).some(namesSecret));
    if (!areSecret.includes(true)) return;
    const end = endOf((columns.at(-1)?.[1] ?? open) + 1, /^(?:;|insert)$/);
    for (let at = (columns.at(-1)?.[1] ?? open) + 1; at < end || word(at) === ',' || word(at - 1) === ','; at++) {
      if (word(at) !== 'select' && !(word(at) === '(' && /^(?:values?|row|[,=])$/.test(word(at - 1)))) continue;
      const items = itemsFrom(at + 1);
      items.forEach(([from, to], index) => areSecret[index] && take(from, to));
      at = items.at(-1)?.[1] ?? at;
    }
  };

  let statement = { start: 0, isTaken: false };
  const takeStatement = (from: number): void => {
    if (statement.isTaken) return;
    const end = words.indexOf(';', from);
    take(from, end < 0 ? words.length : end);
    statement.isTaken = true;
  };

  const managesSecrets = MANAGES_SECRETS.test(words.join(' '));
  for (const [at, token] of tokens.entries()) {
    if (word(at) === ';') statement = { start: at + 1, isTaken: false };
    if (namesSecret(token)) {
      takeValueAfter(at);
      takeValueBefore(at);
      // `UPDATE settings SET value = 'x' WHERE name = 'smtp_password'`
      if (token.quote === "'" && /^(?:update|insert|merge)$/.test(word(statement.start)))
        takeStatement(statement.start);
    }
    if (token.kind === 'word' && word(at + 1) === '(' && !/^(?:format|printf|values?)$/.test(word(at)))
      takeFellowArguments(at + 1);
    // Java's libraries take a password as an array of characters.
    if (word(at) === 'tochararray') take(at - 2, at);
    if (token.kind === 'word' && (takesSecrets(token.text) || namesSecret(token))) {
      const isExecuted = /^(?:exec|execute|call)$/.test(word(startOfName(at) - 1)) || /^sp_/.test(word(at));
      if (word(at + 1) === '(') take(at, endOf(at + 2, /^$/));
      else if (isExecuted) takeStatement(at);
    }
    if (managesSecrets && token.kind === 'word' && MANAGES_SECRETS.exec(words.slice(at, at + 7).join(' '))?.index === 0)
      takeStatement(at);
    if (word(at) === '(' && words.slice(Math.max(0, at - 12), at).some((each) => /^(?:insert|into|set)$/.test(each)))
      takeByPosition(at);
  }
  return found;
}

/** A long number may be a PIN or a key. */
function isLiteral({ kind, text }: Token): boolean {
  return kind === 'literal' || /^(?:\d{4,}|0x\w+)$/.test(text);
}

/** A word, or a literal that is only a name, such as `"X-Api-Key"`. */
function namesSecret({ kind, text }: Token): boolean {
  return (kind === 'word' || (kind === 'literal' && /^[\p{L}_][\p{L}\d_.-]{0,80}$/u.test(text))) && isSecretName(text);
}
