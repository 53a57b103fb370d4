const JAVA_ESCAPE = /\\(?:u+[\da-fA-F]{4}|[0-3][0-7]{2}|[0-7]{1,2}|[btnfrs"'\\])/g;

const CONTROLS: Record<string, string> = { b: '\b', t: '\t', n: '\n', f: '\f', r: '\r', s: ' ' };

/** Reads the escapes of a Java string. A backslash that starts none stays, as in `"C:\data"`. */
export function unescapeJava(text: string): string {
  return text.replace(JAVA_ESCAPE, (escape) => {
    const body = escape.slice(1);
    if (body.startsWith('u')) return String.fromCharCode(parseInt(body.slice(-4), 16));
    if (/^\d/.test(body)) return String.fromCharCode(parseInt(body, 8));
    return CONTROLS[body] ?? body;
  });
}

/** Maps an offset in the text of the literal at `start` back to the code, where `\"` takes two characters. */
export function escapedOffset(code: string, start: number, offset: number): number {
  let position = start + offset;
  JAVA_ESCAPE.lastIndex = start;
  for (let found = JAVA_ESCAPE.exec(code); found && found.index < position; found = JAVA_ESCAPE.exec(code)) {
    position += found[0].length - 1;
  }
  return position;
}
