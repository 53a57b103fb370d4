import { createHash } from 'node:crypto';
import type { JobLineage, VariableSummary } from '../lineage/model';
import type { Dataset } from '../provenance/step';
import { isSecretName } from '../talend/secrets';

/** A place in a dataset's name that the routine fills from a live context value. */
export interface Hole {
  variable: string;
  /** A Java regular expression that the whole value must match. Else the dataset is left out. */
  pattern: string;
  /** The group of the pattern that goes in. */
  group: number;
  case?: 'lower' | 'upper';
  /** What goes in for an empty value, such as the default port. */
  blank?: string;
  /** The hole is a whole JSON value, and a number. */
  isNumber?: boolean;
}

export interface Template {
  /** Resolved with a marker in the place of each value. */
  lineage: JobLineage;
  /** By the marker, as it stands in the lineage. */
  holes: Map<string, Hole>;
  /** Variables that decide names in a way that no hole describes, such as a whole query. */
  pinned: string[];
  /** Filling in the stored values would not give the stored names, as when an alias applies to a host. */
  hasLostRules: boolean;
}

type Resolve = (values: Map<string, string>) => JobLineage;

/** A value with markers in it, and the pattern that takes a live value apart in the same way. */
interface Shape {
  text: string;
  markers: string[];
  /** What each marker stands for in the stored value. */
  parts: string[];
  pattern?: string;
}

const WORD = '([\\w.-]+)';
const IDENTIFIER = '([^\\s."`\\[\\]]+)';
/** A path may be anything but an address, which would move the file to another namespace. */
const PATH = '(?!.*://|[\\\\/]{2})(.+)';
const ADDRESS = /^(?:jdbc:|[a-z][a-z\d+]+:\/\/|\\\\|\/\/)/i;

/**
 * Finds where context values go in a job's dataset names, by resolving it with a marker for one after the other.
 * So the naming rules stay in one place, and the routine needs none of them.
 */
export function findTemplate(
  exact: JobLineage,
  variables: VariableSummary[],
  resolve: Resolve,
  keepsRules = false,
): Template {
  const marked = new Map<string, Shape>();
  const valuesWith = (name: string, text: string): Map<string, string> =>
    new Map([...marked].map(([each, shape]) => [each, shape.text])).set(name, text);
  let lineage = exact;
  const pinned = new Set<string>();
  let hasLostRules = false;
  // A port shows only once its host does, so those that left no trace get a second turn.
  for (const variable of [...variables, ...variables]) {
    if (marked.has(variable.name) || pinned.has(variable.name)) continue;
    let shape = shapeOf(variable);
    let probe = resolve(valuesWith(variable.name, shape.text));
    const [marker = ''] = shape.markers;
    const value = soleValue(variable) ?? '';
    if (!shape.pattern && value && showsIn(probe, marker) && !fits(patternFor(probe, marker), value)) {
      shape = partsOf(variable.name, value);
      probe = resolve(valuesWith(variable.name, shape.text));
    }
    if (shape.markers.some((each) => showsIn(probe, each))) {
      const losesRules = value !== '' && !reproduces(probe, shape, lineage);
      hasLostRules ||= losesRules;
      if (losesRules && keepsRules) {
        pinned.add(variable.name);
        continue;
      }
      marked.set(variable.name, shape);
      lineage = probe;
    } else if (namesOf(probe).join() !== namesOf(lineage).join()) pinned.add(variable.name);
  }

  const holes = new Map<string, Hole>();
  for (const [variable, { markers, pattern }] of marked) {
    for (const [index, marker] of markers.entries()) {
      const spellings = {
        [marker.toLowerCase()]: 'lower',
        [marker.toUpperCase()]: 'upper',
        [marker]: undefined,
      } as const;
      const blank = pattern ? undefined : blankOf(lineage, marker, resolve(valuesWith(variable, '')));
      for (const [spelling, fold] of Object.entries(spellings)) {
        const hole = { variable, pattern: pattern ?? patternFor(lineage, marker), group: index + 1, case: fold };
        holes.set(spelling, { ...hole, blank: blank?.get(spelling) });
      }
    }
  }
  return { lineage, holes, pinned: [...pinned], hasLostRules };
}

/** The one value that the job sees, if it is known and always the same. */
export function soleValue({ effective }: VariableSummary): string | undefined {
  const values = new Set(effective.map(({ value }) => value.trim()));
  return values.size === 1 ? [...values][0] : undefined;
}

export function datasetsOf({ inputs, outputs }: JobLineage): Dataset[] {
  return [...inputs, ...outputs].map(({ dataset }) => dataset);
}

function shapeOf(variable: VariableSummary): Shape {
  const { name, type } = variable;
  const value = soleValue(variable) ?? '';
  if (ADDRESS.test(value)) return partsOf(name, value);
  const marker = markerOf(name, 0, /^(?:Integer|Long|Short)$/.test(type) || (isPort(name) && /^\d*$/.test(value)));
  return { text: marker, markers: [marker], parts: [value] };
}

function isPort(name: string): boolean {
  return /(?:^|[^a-zA-Z]|db|ftp)(?:port|PORT)(?![a-zA-Z])|Port(?![a-z])/.test(name);
}

/** For a URL or a qualified name: its scheme and punctuation stay, and each word between them is a hole. */
function partsOf(name: string, value: string): Shape {
  const start = /^(?:jdbc:(?:[a-z\d]+:)+@?|[a-z][a-z\d+]+:)(?:\/\/)?|^[\\/]{2}/i.exec(value)?.[0] ?? '';
  const hasFreePath = start !== '' && !/^jdbc:/i.test(start);
  const markers: string[] = [];
  const parts: string[] = [];
  const shape = { text: start, pattern: quoted(start) };
  const addHole = (part: string, pattern: string, isNumber = false): void => {
    const marker = markerOf(name, markers.length + 1, isNumber);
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

/** The same in every job, so that jobs which share a variable agree on their datasets' columns. */
function markerOf(name: string, part: number, isNumber: boolean): string {
  const hash = createHash('sha256').update(`${name} ${part}`).digest();
  return isNumber ? String(40_000 + (hash.readUInt32BE() % 25_000)) : `Zq${hash.toString('hex', 0, 4)}qZ`;
}

function patternFor(lineage: JobLineage, marker: string): string {
  const has = (text: string): boolean => text.toLowerCase().includes(marker.toLowerCase());
  const datasets = datasetsOf(lineage);
  if (/^\d+$/.test(marker)) return '(\\d+)';
  if (datasets.some(({ namespace }) => has(namespace))) return WORD;
  // The file of a SQLite database comes before a slash.
  return datasets.some(({ name, kind }) => kind === 'table' && has(name.replace(/.*\//, ''))) ? IDENTIFIER : PATH;
}

/** By the marker's spelling: what stands in its place when the variable is empty, if that is the same everywhere. */
function blankOf(lineage: JobLineage, marker: string, withBlank: JobLineage): Map<string, string> | undefined {
  const blankNames = new Set(namesOf(withBlank));
  const found = new Map<string, string>();
  for (const name of namesOf(lineage)) {
    const [before = '', spelling, ...after] = name.split(new RegExp(`(${marker})`, 'i'));
    if (spelling === undefined) continue;
    if (after.length > 1) return undefined;
    const between = new RegExp(`^${quoted(before)}([\\w$]*)${quoted(after[0] ?? '')}$`);
    const [text, other] = [...blankNames].flatMap((each) => between.exec(each)?.[1] ?? []);
    if (text === undefined || other !== undefined || (found.get(spelling) ?? text) !== text) return undefined;
    found.set(spelling, text);
  }
  return found;
}

function reproduces(probe: JobLineage, { markers, parts }: Shape, original: JobLineage): boolean {
  const fill = (name: string, marker: string, index: number): string => {
    const part = parts[index] ?? '';
    return name
      .replaceAll(marker, () => part)
      .replaceAll(marker.toLowerCase(), () => part.toLowerCase())
      .replaceAll(marker.toUpperCase(), () => part.toUpperCase());
  };
  const tidied = (name: string): string => name.replace(/(?:\.?[\\/])+/g, '/').replace(/(?<=\n)\/|\/$/g, '');
  const filled = new Set(namesOf(probe).map((name) => tidied(markers.reduce(fill, name))));
  return namesOf(original).every((name) => filled.has(tidied(name)));
}

function showsIn(lineage: JobLineage, marker: string): boolean {
  return namesOf(lineage).some((name) => name.toLowerCase().includes(marker.toLowerCase()));
}

function namesOf(lineage: JobLineage): string[] {
  return datasetsOf(lineage).map(({ namespace, name }) => `${namespace}\n${name}`);
}

function fits(pattern: string, value: string): boolean {
  return new RegExp(`^(?:${pattern})$`).test(value);
}

function quoted(text: string): string {
  return text.replace(/[\\^$.|?*+()[\]{}]/g, '\\$&');
}
