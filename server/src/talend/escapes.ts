const JAVA_ESCAPE = /\\(?:u+[\da-fA-F]{4}|[0-3][0-7]{2}|[0-7]{1,2}|[btnfrs"'\\])/g;

const CONTROLS: Record<string, string> = { b: '\b', t: '\t', n: '\n', f: '\f', r: '\r', s: ' ' };

/** A backslash that starts no escape stays, as in a Windows path that was typed without doubling. */
export function unescapeJava(text: string): string {
  return text.replace(JAVA_ESCAPE, (escape) => {
    const body = escape.slice(1);
    if (body.startsWith('u')) return String.fromCharCode(parseInt(body.slice(-4), 16));
    if (/^\d/.test(body)) return String.fromCharCode(parseInt(body, 8));
    return CONTROLS[body] ?? body;
  });
}

/** Where the character at `offset` of an unescaped literal stands in the code whose literal begins at `start`. */
export function escapedOffset(code: string, start: number, offset: number): number {
  let position = start + offset;
  JAVA_ESCAPE.lastIndex = start;
  for (let found = JAVA_ESCAPE.exec(code); found && found.index < position; found = JAVA_ESCAPE.exec(code)) {
    position += found[0].length - 1;
  }
  return position;
}
