import type { Dataset } from '../model/dataset';
import type { JobLineage, VariableSummary } from '../model/job-lineage';
import { isNumeric, partsOf, quoted, shapeOf, soleValue, type Shape } from './markers';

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
}

export interface Templates {
  /** No hole for a value that an alias or another naming rule applies to. */
  narrow: Template;
  wide: Template;
}

type Resolve = (values: Map<string, string>) => JobLineage;
type Probe = (marked: Map<string, Shape>, blanks?: string[]) => JobLineage;

interface Marking extends Pick<Template, 'lineage' | 'pinned'> {
  /** By variable. */
  marked: Map<string, Shape>;
}

const WORD = '([\\w.-]+)';
const IDENTIFIER = '([^\\s."`\\[\\]]+)';
/** A path may be anything but an address, which would move the file to another namespace. */
const PATH = '(?!.*://|[\\\\/]{2})(.+)';

/**
 * Finds where context values go in a job's dataset names, by resolving it with markers for the values.
 * So the naming rules stay in one place, and the routine needs none of them.
 */
export function findTemplates(exact: JobLineage, variables: VariableSummary[], resolve: Resolve): Templates {
  if (variables.length === 0) {
    const none = { lineage: exact, holes: new Map(), pinned: [] };
    return { narrow: none, wide: none };
  }
  const probe: Probe = (marked, blanks = []) => {
    const values = new Map([...marked].map(([name, shape]) => [name, shape.text]));
    for (const name of blanks) values.set(name, '');
    return values.size > 0 ? resolve(values) : exact;
  };
  const found = markAtOnce(variables, probe) ?? markOneByOne(exact, variables, probe, false);
  const wide = templateOf(found, probe);
  const withoutValue = new Map([...found.marked].filter(([, { parts }]) => parts.join('') === ''));
  const withValue = [...found.marked].flatMap(([name, shape]) => (withoutValue.has(name) ? [] : shape));
  if (withValue.length === 0 || reproduces(found.lineage, withValue, probe(withoutValue)))
    return { narrow: wide, wide };
  const relevant = variables.filter(({ name }) => found.marked.has(name) || found.pinned.includes(name));
  return { narrow: templateOf(markOneByOne(exact, relevant, probe, true), probe), wide };
}

/** Undefined if a variable that shows in no name changes one all the same. */
function markAtOnce(variables: VariableSummary[], probe: Probe): Marking | undefined {
  const first = probe(new Map(variables.map((variable) => [variable.name, shapeOf(variable)])));
  const shapes = new Map(variables.map((variable) => [variable.name, fittedShape(variable, first)]));
  const isRefitted = variables.some((variable) => shapes.get(variable.name)?.text !== shapeOf(variable).text);
  const all = isRefitted ? probe(shapes) : first;
  const marked = new Map([...shapes].filter(([, shape]) => isShown(shape, all)));
  const lineage = marked.size === shapes.size ? all : probe(marked);
  return hasSameNames(lineage, all) ? { lineage, marked, pinned: [] } : undefined;
}

function markOneByOne(exact: JobLineage, variables: VariableSummary[], probe: Probe, keepsRules: boolean): Marking {
  const found: Marking = { lineage: exact, marked: new Map(), pinned: [] };
  // A port shows only once its host does.
  for (const variable of variables.toSorted((a, b) => Number(isNumeric(a)) - Number(isNumeric(b)))) {
    const { name } = variable;
    const probeWith = (shape: Shape): JobLineage => probe(new Map(found.marked).set(name, shape));
    const first = probeWith(shapeOf(variable));
    const shape = fittedShape(variable, first);
    const lineage = shape.text === shapeOf(variable).text ? first : probeWith(shape);
    const losesRules = keepsRules && shape.parts.join('') !== '' && !reproduces(lineage, [shape], found.lineage);
    if (isShown(shape, lineage) && !losesRules) {
      found.marked.set(name, shape);
      found.lineage = lineage;
    } else if (!hasSameNames(lineage, found.lineage)) found.pinned.push(name);
  }
  return found;
}

function templateOf({ lineage, marked, pinned }: Marking, probe: Probe): Template {
  // Of what may be empty, only a port and a schema have a default.
  const whole = [...marked].filter(([, { pattern }]) => !pattern);
  const groups = [whole.filter(([, { text }]) => /^\d+$/.test(text)), whole.filter(([name]) => /schema/i.test(name))];
  const blanksFor = (group: typeof whole): [string, string | undefined][] => {
    const [names, markers] = [group.map(([name]) => name), group.map(([, { text }]) => text)];
    return group.length > 0 ? [...blanksOf(lineage, markers, probe(marked, names))] : [];
  };
  // One analysis mostly tells of both, but a name that loses one for good says nothing of the other.
  const atOnce = blanksFor(groups.flat());
  const isTold = groups.some(({ length }) => length === 0) || atOnce.every(([, blank]) => blank !== undefined);
  const blanks = new Map(isTold ? atOnce : groups.flatMap(blanksFor));
  const holes = new Map<string, Hole>();
  for (const [variable, shape] of marked) {
    for (const [index, marker] of shape.markers.entries()) {
      const pattern = shape.pattern ?? patternFor(lineage, marker);
      const isAffix = !shape.pattern && (pattern === PATH || isPartOfWord(lineage, marker));
      const spellings = {
        [marker.toLowerCase()]: 'lower',
        [marker.toUpperCase()]: 'upper',
        [marker]: undefined,
      } as const;
      for (const [spelling, fold] of Object.entries(spellings)) {
        const blank = blanks.get(spelling) ?? (isAffix ? '' : undefined);
        holes.set(spelling, { variable, pattern, group: index + 1, case: fold, blank });
      }
    }
  }
  return { lineage, holes, pinned };
}

export function datasetsOf({ inputs, outputs }: JobLineage): Dataset[] {
  return [...inputs, ...outputs].map(({ dataset }) => dataset);
}

/** A value such as `sales.orders` fills more than the one place where its marker turned up. */
function fittedShape(variable: VariableSummary, probed: JobLineage): Shape {
  const shape = shapeOf(variable);
  const value = soleValue(variable);
  const isUnfit = !shape.pattern && value && isShown(shape, probed) && !fits(patternFor(probed, shape.text), value);
  return isUnfit ? partsOf(variable.name, value) : shape;
}

function patternFor(lineage: JobLineage, marker: string): string {
  const has = (text: string): boolean => text.toLowerCase().includes(marker.toLowerCase());
  const datasets = datasetsOf(lineage);
  if (/^\d+$/.test(marker)) return '(\\d+)';
  if (datasets.some(({ namespace }) => has(namespace))) return WORD;
  // The file of a SQLite database comes before a slash.
  return datasets.some(({ name, kind }) => kind === 'table' && has(name.replace(/.*\//, ''))) ? IDENTIFIER : PATH;
}

/** By a marker's spelling: what stands in its place when its variable is empty, if that is the same everywhere. */
function blanksOf(lineage: JobLineage, markers: string[], withBlanks: JobLineage): Map<string, string | undefined> {
  const found = new Map<string, string | undefined>();
  const blankNames = namesOf(withBlanks);
  for (const name of namesOf(lineage)) {
    const pieces = name.split(new RegExp(`(${markers.join('|')})`, 'i'));
    const pattern = new RegExp(`^${pieces.map((piece, index) => (index % 2 ? '([\\w$]*)' : quoted(piece))).join('')}$`);
    const matches = blankNames.map((each) => pattern.exec(each)).filter((match) => match !== null);
    for (const [index, spelling] of pieces.filter((_, at) => at % 2).entries()) {
      const text = matches.length === 1 ? matches[0]?.[index + 1] : undefined;
      found.set(spelling, !found.has(spelling) || found.get(spelling) === text ? text : undefined);
    }
  }
  return found;
}

/** Whether filling in the stored values gives the stored names. It does not where an alias applies to a host. */
function reproduces(marked: JobLineage, shapes: Shape[], original: JobLineage): boolean {
  const values = shapes.flatMap(({ markers, parts }) => markers.map((marker, index) => [marker, parts[index] ?? '']));
  const fill = (name: string, [marker = '', part = '']: string[]): string =>
    name
      .replaceAll(marker, () => part)
      .replaceAll(marker.toLowerCase(), () => part.toLowerCase())
      .replaceAll(marker.toUpperCase(), () => part.toUpperCase());
  const tidied = (name: string): string => name.replace(/(?:\.?[\\/])+/g, '/').replace(/(?<=\n)\/|\/$/g, '');
  const filled = new Set(namesOf(marked).map((name) => tidied(values.reduce(fill, name))));
  return namesOf(original).every((name) => filled.has(tidied(name)));
}

function isShown({ markers }: Shape, lineage: JobLineage): boolean {
  const names = namesOf(lineage).join().toLowerCase();
  return markers.some((marker) => names.includes(marker.toLowerCase()));
}

/** As a table's prefix is. */
function isPartOfWord(lineage: JobLineage, marker: string): boolean {
  const alone = new RegExp(`(?<![\\w-])${marker}(?![\\w-])`, 'i');
  return !namesOf(lineage).some((name) => alone.test(name));
}

function hasSameNames(a: JobLineage, b: JobLineage): boolean {
  return namesOf(a).join() === namesOf(b).join();
}

function namesOf(lineage: JobLineage): string[] {
  return datasetsOf(lineage).map(({ namespace, name }) => `${namespace}\n${name}`);
}

function fits(pattern: string, value: string): boolean {
  return new RegExp(`^(?:${pattern})$`).test(value);
}
