import type { Node } from 'web-tree-sitter';
import { parts, type Converter } from './convert';
import { effectsFinder, type MethodText } from './effects';
import type { Expression, Routine } from './syntax';

/** Reads what can be evaluated of a routine's class, and the texts that tell its methods' effects. */
export function readRoutineClass(root: Node, converter: Converter): Routine {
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
  for (const member of members.filter(({ type }) => type === 'method_declaration')) {
    const code = member.childForFieldName('body');
    const [first, second] = parts(code);
    const result = first?.type === 'return_statement' && !second ? parts(first)[0] : undefined;
    const name = converter.name(member);
    const parameters = parts(member.childForFieldName('parameters')).map((parameter) => converter.name(parameter));
    texts.push({
      name,
      parameters,
      returns: converter.text(member.childForFieldName('type')),
      body: converter.text(code),
    });
    if (result) methods.push({ name, parameters, result: converter.expression(result) });
  }
  return { constants, methods, effectsOf: effectsFinder(texts, fields) };
}
