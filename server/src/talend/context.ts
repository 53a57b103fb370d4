import { unescapeJava } from './escapes';
import type { Context, ContextVariable } from './item';
import { isSecretName } from './secrets';
import type { XmlElement } from './xml';

export function readContext(element: XmlElement): Context {
  return { name: element.value('name') ?? '', variables: element.all('contextParameter').map(readVariable) };
}

/** Context names are compared without regard to case, but an exact match comes first. */
export function findContext(contexts: Context[], name: string): Context | undefined {
  const folded = name.toLowerCase();
  return contexts.find((each) => each.name === name) ?? contexts.find((each) => each.name.toLowerCase() === folded);
}

function readVariable(element: XmlElement): ContextVariable {
  const name = element.value('name') ?? '';
  const type = (element.value('type') ?? 'id_String').replace(/^id_/, '');
  const isSecret = type === 'Password' || isSecretName(name);
  const stored = element.text('value');
  const groupId = element.value('repositoryContextId');
  const place = element.startTag;
  return {
    name,
    type,
    value: isSecret ? '' : storedValue(stored?.text ?? ''),
    isSecret,
    groupId: groupId && groupId !== 'built-in' ? groupId : undefined,
    place,
    valuePlace: stored?.text ? stored.place : place,
  };
}

/** Stored values are text, not Java: Studio strips one pair of quotes, and reads escapes only inside them. */
function storedValue(text: string): string {
  const quoted = /^(["'])([^]*)\1$/.exec(text);
  if (quoted) return unescapeJava(quoted[2] ?? '');
  return text === 'null' ? '' : text;
}
