import type { Node } from 'web-tree-sitter';
import { parts, type SyntaxConverter } from './convert';
import { CHANGE_IN_CODE, DATA_ACCESS_IN_CODE, JDBC_IN_CODE } from './method-names';
import type { Expression, Routine, RoutineEffects } from './syntax';

/** Reads a routine's class: its constants, its methods, and what each of them does besides giving a value. */
export function readRoutineClass(root: Node, converter: SyntaxConverter): Routine {
  const body = root.namedChildren.find(({ type }) => type === 'class_declaration')?.childForFieldName('body');
  const members = parts(body ?? null);

  const constants = new Map<string, Expression>();
  const fields: string[] = [];
  for (const member of members.filter(({ type }) => type === 'field_declaration')) {
    const isFinal = /\bfinal\b/.test(converter.text(member.firstNamedChild));
    for (const declarator of member.childrenForFieldName('declarator')) {
      const [name, value] = [converter.name(declarator), declarator.childForFieldName('value')];
      fields.push(name);
      if (isFinal && value) constants.set(name, converter.expression(value));
    }
  }

  const methods: Routine['methods'] = [];
  const texts: MethodText[] = [];
  for (const member of members.filter(({ type }) => /^(?:method|constructor)_declaration$/.test(type))) {
    const code = member.childForFieldName('body');
    const [first, second] = parts(code);
    const result = first?.type === 'return_statement' && !second ? parts(first)[0] : undefined;
    const name = converter.name(member);
    const declared = parts(member.childForFieldName('parameters'));
    const isVariadic = declared.at(-1)?.type === 'spread_parameter';
    const parameters = declared.map((each) => converter.name(each) || converter.name(each.lastNamedChild));
    texts.push({
      name,
      parameters,
      returns: converter.text(member.childForFieldName('type')),
      body: converter.text(code),
    });
    const value = result && converter.expression(result);
    if (value) methods.push({ name, parameters, isVariadic, body: { kind: 'return', value }, result: value });
    else if (code) methods.push({ name, parameters, isVariadic, body: converter.statement(code) });
  }
  const code = converter.text(body).replace(COMMENT_OR_LITERAL, '');
  const [usesJdbc, reachesData] = [JDBC_IN_CODE.test(code), DATA_ACCESS_IN_CODE.test(code)];
  return {
    constants,
    fields: new Set(fields),
    methods,
    usesJdbc,
    reachesData,
    effectsOf: effectsFinder(texts, fields),
  };
}

const COMMENT_OR_LITERAL = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?/g;

const SCALAR =
  /^(?:[a-z]+|(?:\w+\.)*(?:String|Character|Boolean|Byte|Short|Integer|Long|Float|Double|Big\w+|\w*Date\w*|Timestamp))$/;

interface MethodText {
  name: string;
  parameters: string[];
  returns: string;
  body: string;
}

type ChangedBy = (method: MethodText) => Set<string | undefined>;

function effectsFinder(methods: MethodText[], fields: string[]): (name: string) => RoutineEffects | undefined {
  const found = new Map<string, RoutineEffects | undefined>();
  const changes = new Map<MethodText, Set<string | undefined>>();
  const changedBy: ChangedBy = (method) => {
    const changed =
      changes.get(method) ?? new Set([...codeOf(method).matchAll(CHANGE_IN_CODE)].map(([, holder]) => holder));
    changes.set(method, changed);
    return changed;
  };
  return (name) => {
    if (!found.has(name)) found.set(name, effectsOf(name, methods, fields, changedBy));
    return found.get(name);
  };
}

/** The effects of a routine's method, together with its overloads and the methods of its class that it calls. */
function effectsOf(
  name: string,
  methods: MethodText[],
  fields: string[],
  changedBy: ChangedBy,
): RoutineEffects | undefined {
  const reached = new Set(methods.filter((method) => method.name === name));
  if (reached.size === 0) return undefined;
  const returnsObject = [...reached].some(({ returns }) => !SCALAR.test(returns));
  const effects: RoutineEffects = {
    reachesData: false,
    usesJdbc: false,
    changesArguments: false,
    calls: new Set(),
    reads: new Set(),
    writes: new Set(),
    handsOut: new Set(),
  };
  for (const current of reached) {
    const { parameters } = current;
    const code = codeOf(current);
    const words = new Set(code.match(/\w+/g));
    const changed = changedBy(current);
    effects.reachesData ||= DATA_ACCESS_IN_CODE.test(code);
    effects.usesJdbc ||= JDBC_IN_CODE.test(code);
    effects.changesArguments ||= parameters.some((parameter) => changed.has(parameter));
    for (const field of fields.filter((each) => !parameters.includes(each))) {
      if (words.has(field)) effects.reads.add(field);
      if (changed.has(field)) effects.writes.add(field);
    }
    for (const call of code.match(/\b\w+\.\w+(?=\s*\()/g) ?? []) effects.calls.add(call);
    const called = new Set(code.match(/(?<!\w|(?<!\bthis)\.)\w+(?=\s*\()/g));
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
