export type Language = 'java' | 'sql';

const LITERAL = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/;
/** In most databases a backslash is plain text, so `'C:\'` is a whole literal. */
const SQL_LITERAL = /"[^"]*"|'[^']*'/;
const NAME = /\.?[\p{L}\d_$]+(?:\s*\.\s*[\p{L}_$][\p{L}\d_$]*)?/u;
/** Each language's mark for a comment is an operator in the other. */
const TOKENS = { java: tokenPattern('//', LITERAL), sql: tokenPattern('--', SQL_LITERAL) };

/** Code without its layout and comments. A name with its qualifier, such as `row1.id`, is one token. */
export function tokensOf(code: string, language: Language): string[] {
  return [...code.matchAll(TOKENS[language])].flatMap(([, token]) => token ?? []);
}

/** Its group holds the token, and is missing for a comment. */
function tokenPattern(lineComment: string, literal: RegExp): RegExp {
  return new RegExp(String.raw`${lineComment}.*|/\*[^]*?\*/|(${literal.source}|${NAME.source}|\S)`, 'gu');
}
