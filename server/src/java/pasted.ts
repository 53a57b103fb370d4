/** Studio pastes a setting or a code block into the job's class, so whatever compiles there is valid. */

const PART = /"(?:[^"\\]|\\[^])*"|'(?:[^'\\\r\n]|\\.)*'|\/\/[^\r\n]*|\/\*[^]*?(?:\*\/|$)|[(){}[\];]|\r/g;

/**
 * The same code with the same offsets, in a form that parses by itself. A line may end in a lone CR. A comment that is
 * left open is closed by the next one that Studio generates.
 */
export function withPlainComments(code: string): string {
  if (!/\r(?!\n)|\/\*/.test(code)) return code;
  return code.replace(PART, (part) => {
    const isOpen = part.startsWith('/*') && !part.slice(2).endsWith('*/');
    return isOpen ? ' '.repeat(part.length) : part === '\r' ? '\n' : part;
  });
}

/** Studio ends the statement itself, so an expression may be followed by a semicolon, and by more statements. */
export function endOfExpression(code: string): number {
  let depth = 0;
  for (const { 0: part, index } of code.includes(';') ? code.matchAll(PART) : []) {
    if (part === ';' && depth === 0) return index;
    if (part.length === 1) depth += '([{'.includes(part) ? 1 : ')]}'.includes(part) ? -1 : 0;
  }
  return code.length;
}

/** Whether it holds more than semicolons and comments. */
export function holdsCode(code: string): boolean {
  return /[^\s;]/.test(code.replace(PART, (part) => (part.startsWith('/') ? '' : part)));
}
