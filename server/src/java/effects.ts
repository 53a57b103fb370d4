import type { Effects } from './syntax';

/** What Java does besides giving a value, judged by the names that it calls. */

const CHANGING =
  'append\\w*|insert|delete\\w*|add\\w*|put\\w*|set(?!Scale)\\w*|push|offer|update|write|merge|compute\\w*';
const ACCESSING =
  'getConnection|prepare(?:Statement|Call)|execute(?:Query|Update)|openConnection|readAll(?:Lines|Bytes)|newBuffered(?:Reader|Writer)';
const FILE_OPENING = 'File(?:Reader|Writer)|RandomAccessFile';

export const CHANGES_TARGET = new RegExp(`^(?:${CHANGING})$`);
/** JDBC's and `Files`' own methods. */
export const REACHES_DATA = new RegExp(`^(?:${ACCESSING})$`);
export const OPENS_FILE = new RegExp(`^(?:${FILE_OPENING})$`);

const COMMENT_OR_LITERAL = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?/g;
const ACCESS = new RegExp(`\\.(?:${ACCESSING})\\s*\\(|\\b(?:${FILE_OPENING})\\s*\\(`);
const CHANGE = new RegExp(
  `\\b(\\w+)\\s*(?:\\.(?:${CHANGING}|replace|reverse)\\s*\\(|(?:\\[[^\\]\\n]{0,80}\\]\\s*)?\\+?=(?!=))`,
  'g',
);

export interface MethodText {
  name: string;
  parameters: string[];
  body: string;
}

export function effectsFinder(methods: MethodText[], fields: string[]): (name: string) => Effects | undefined {
  const found = new Map<string, Effects | undefined>();
  return (name) => {
    if (!found.has(name)) found.set(name, effectsOf(name, methods, fields));
    return found.get(name);
  };
}

/** Of a routine's method, with its overloads and the methods of its class that it calls. */
function effectsOf(name: string, methods: MethodText[], fields: string[]): Effects | undefined {
  const reached = new Set(methods.filter((method) => method.name === name));
  if (reached.size === 0) return undefined;
  const effects: Effects = { reachesData: false, changesArguments: false, reads: new Set(), writes: new Set() };
  for (const { parameters, body } of reached) {
    const code = body.replace(COMMENT_OR_LITERAL, '');
    const words = new Set(code.match(/\w+/g));
    const changed = new Set([...code.matchAll(CHANGE)].map(([, holder]) => holder));
    effects.reachesData ||= ACCESS.test(code);
    effects.changesArguments ||= parameters.some((parameter) => changed.has(parameter));
    for (const field of fields.filter((each) => !parameters.includes(each))) {
      if (words.has(field)) effects.reads.add(field);
      if (changed.has(field)) effects.writes.add(field);
    }
    const called = new Set(code.match(/(?<![.\w])\w+(?=\s*\()/g));
    for (const method of methods) if (called.has(method.name)) reached.add(method);
  }
  return effects;
}
