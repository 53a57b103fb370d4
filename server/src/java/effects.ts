import type { Effects } from './syntax';

/** What Java does besides giving a value, judged by the names that it calls. */

const CHANGING =
  'append\\w*|insert|delete\\w*|add\\w*|put\\w*|set(?!Scale)\\w*|push|offer|update|write|merge|compute\\w*';
const ACCESSING =
  'getConnection|prepare(?:Statement|Call)|execute(?:Query|Update)|openConnection|read(?:AllLines|AllBytes|Lines?|String|FileToString)|nextLine|openStream|newBuffered(?:Reader|Writer)';
const FILE_OPENING = 'File(?:Reader|Writer)|RandomAccessFile';

export const CHANGES_TARGET = new RegExp(`^(?:${CHANGING})$`);
/** JDBC's and `Files`' own methods. */
export const REACHES_DATA = new RegExp(`^(?:${ACCESSING})$`);
/** As `Properties` does. */
export const LOADS_STREAM = /^load(?:FromXML)?$/;
/** Matches the start of a `new` expression. */
export const READS_ARGUMENT = /^new\s+[\w.]*(?:Scanner|Workbook|InputStreamReader)\s*\(\s*new\s+[\w.]*File/;
export const OPENS_FILE = new RegExp(`^(?:${FILE_OPENING})$`);

const COMMENT_OR_LITERAL = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?/g;
const ACCESS = new RegExp(`\\.(?:${ACCESSING})\\s*\\(|\\b(?:${FILE_OPENING})\\s*\\(`);
const CHANGE = new RegExp(
  `\\b(\\w+)\\s*(?:\\.(?:${CHANGING}|replace|reverse)\\s*\\(|(?:\\[[^\\]\\n]{0,80}\\]\\s*)?\\+?=(?!=))`,
  'g',
);

const SCALAR =
  /^(?:[a-z]+|(?:\w+\.)*(?:String|Character|Boolean|Byte|Short|Integer|Long|Float|Double|Big\w+|\w*Date\w*|Timestamp))$/;

export interface MethodText {
  name: string;
  parameters: string[];
  returns: string;
  body: string;
}

type ChangedBy = (method: MethodText) => Set<string | undefined>;

export function effectsFinder(methods: MethodText[], fields: string[]): (name: string) => Effects | undefined {
  const found = new Map<string, Effects | undefined>();
  const changes = new Map<MethodText, Set<string | undefined>>();
  const changedBy: ChangedBy = (method) => {
    const changed = changes.get(method) ?? new Set([...codeOf(method).matchAll(CHANGE)].map(([, holder]) => holder));
    changes.set(method, changed);
    return changed;
  };
  return (name) => {
    if (!found.has(name)) found.set(name, effectsOf(name, methods, fields, changedBy));
    return found.get(name);
  };
}

/** Of a routine's method, with its overloads and the methods of its class that it calls. */
function effectsOf(name: string, methods: MethodText[], fields: string[], changedBy: ChangedBy): Effects | undefined {
  const reached = new Set(methods.filter((method) => method.name === name));
  if (reached.size === 0) return undefined;
  const returnsObject = [...reached].some(({ returns }) => !SCALAR.test(returns));
  const effects: Effects = {
    reachesData: false,
    changesArguments: false,
    reads: new Set(),
    writes: new Set(),
    handsOut: new Set(),
  };
  for (const current of reached) {
    const { parameters } = current;
    const code = codeOf(current);
    const words = new Set(code.match(/\w+/g));
    const changed = changedBy(current);
    effects.reachesData ||= ACCESS.test(code);
    effects.changesArguments ||= parameters.some((parameter) => changed.has(parameter));
    for (const field of fields.filter((each) => !parameters.includes(each))) {
      if (words.has(field)) effects.reads.add(field);
      if (changed.has(field)) effects.writes.add(field);
    }
    const called = new Set(code.match(/(?<![.\w])\w+(?=\s*\()/g));
    for (const method of methods) if (called.has(method.name)) reached.add(method);
  }
  const fillers = methods.filter((method) => returnsObject || (method.parameters.length > 0 && !reached.has(method)));
  for (const field of effects.reads) {
    if (fillers.some((method) => !method.parameters.includes(field) && changedBy(method).has(field)))
      effects.handsOut.add(field);
  }
  return effects;
}

function codeOf({ body }: MethodText): string {
  return body.replace(COMMENT_OR_LITERAL, '');
}
