import { createHash } from 'node:crypto';
import type { VariableSummary } from '../model/job-lineage';
import { isSecretName } from '../talend/secrets';

/** A context variable that may become a hole. */
export type ProjectVariable = VariableSummary & { project: string };

/** A value with markers in it, and the pattern that takes a live value apart in the same way. */
export interface Shape {
  text: string;
  markers: string[];
  /** What each marker stands for in the stored value. */
  parts: string[];
  pattern?: string;
}

/** By variable. */
export type Shapes = Map<string, Shape>;

const ADDRESS = /^(?:jdbc:|[a-z][a-z\d+]+:\/\/|\\\\|\/\/)/i;
/** `sales?ssl=true`. Other options give the same name, unless one of them sets the schema. */
const WITH_OPTIONS = '([\\w$-]+)(?:\\?(?!.*(?:[sS]chema|search_?[pP]ath)).*)?';

export function shapeOf(variable: ProjectVariable): Shape {
  const value = soleValue(variable) ?? '';
  if (ADDRESS.test(value)) return partsOf(variable, value);
  const marker = markerOf(variable, 0, isNumeric(variable));
  const database = /\?\w+=/.test(value) && new RegExp(`^${WITH_OPTIONS}$`).exec(value)?.[1];
  return { text: marker, markers: [marker], parts: [database || value], pattern: database ? WITH_OPTIONS : undefined };
}

/** The one value that the job sees, if it is known and always the same. */
export function soleValue({ effective }: VariableSummary): string | undefined {
  const values = new Set(effective.map(({ value }) => value.trim()));
  return values.size === 1 ? [...values][0] : undefined;
}

export function isNumeric(variable: VariableSummary): boolean {
  return (
    /^(?:Integer|Long|Short)$/.test(variable.type) || (isPort(variable.name) && /^\d*$/.test(soleValue(variable) ?? ''))
  );
}

function isPort(name: string): boolean {
  return /(?:^|[^a-zA-Z]|db|ftp)(?:port|PORT)(?![a-zA-Z])|Port(?![a-z])/.test(name);
}

/** For a URL or a qualified name: its scheme and punctuation stay, and each word between them is a hole. */
export function partsOf(variable: ProjectVariable, value: string): Shape {
  const start = /^(?:jdbc:(?:[a-z\d]+:)+@?|[a-z][a-z\d+]+:)(?:\/\/)?|^[\\/]{2}/i.exec(value)?.[0] ?? '';
  const hasFreePath = start !== '' && !/^jdbc:/i.test(start);
  const markers: string[] = [];
  const parts: string[] = [];
  const shape = { text: start, pattern: quoted(start) };
  const addHole = (part: string, pattern: string, isNumber = false): void => {
    const marker = markerOf(variable, markers.length + 1, isNumber);
    markers.push(marker);
    parts.push(part);
    shape.text += marker;
    shape.pattern += pattern;
  };
  const rest = value.slice(start.length);
  const word = start || /[:\\,]/.test(value) ? /[\w.-]+/ : /[\w$#-]+/;
  for (const { 0: token, index } of rest.matchAll(new RegExp(`${word.source}|[^]`, 'g'))) {
    const before = rest.slice(0, index);
    if (hasFreePath && /[\\/]$/.test(before)) {
      addHole(rest.slice(index).replace(/[?#;].*/, ''), '([^?#;]*)');
      shape.pattern += '(?:[?#;].*)?';
      break;
    }
    const isKey = rest[index + token.length] === '=';
    const isSecret = token === '•' || isSecretName(/(\w+)=$/.exec(before)?.[1] ?? '');
    if (isSecret) shape.pattern += shape.pattern.endsWith('.*?') ? '' : '.*?';
    else if (word.test(token) && !isKey)
      addHole(token, `(${word.source})`, /^\d+$/.test(token) && /(?:[:,]|port\w*=)$/i.test(before));
    else {
      shape.text += token;
      shape.pattern += quoted(token);
    }
  }
  return { ...shape, markers, parts };
}

/**
 * The same in all jobs of a project, so that those which share a variable agree on their datasets' columns. Another
 * project's `context.schema + ".orders"` is another table.
 */
function markerOf({ project, name }: ProjectVariable, part: number, isNumber: boolean): string {
  const hash = createHash('sha256').update(`${project} ${name} ${part}`).digest();
  return isNumber ? String(40_000 + (hash.readUInt32BE() % 25_000)) : `Zq${hash.toString('hex', 0, 4)}qZ`;
}

export function quoted(text: string): string {
  return text.replace(/[\\^$.|?*+()[\]{}]/g, '\\$&');
}
