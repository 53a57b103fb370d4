import type { JobLineage } from '../model/job-lineage';
import { findBlanks, type BlankProbing } from './blanks';
import { datasetsOf, doesTheSame, givesSameNames, hasSameNames, namesOf, textsOf } from './comparison';
import { isNumeric, partsOf, shapeOf, soleValue, type ProjectVariable, type Shape, type Shapes } from './markers';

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

/** Analyses the job with these values. */
export type Resolve = (values: Map<string, string>) => JobLineage;
type Probe = (marked: Shapes, blanks?: string[]) => JobLineage;

interface Marking extends Pick<Template, 'lineage' | 'pinned'> {
  marked: Shapes;
}

const WORD = '([\\w.-]+)';
const IDENTIFIER = '([^\\s."`\\[\\]]+)';
/** A path may be anything but an address, which would move the file to another namespace. */
const PATH = '(?!.*://|[\\\\/]{2})(.+)';

export interface Resolvers {
  resolve: Resolve;
  /** May answer from another of the job's contexts. */
  resolveInAny: Resolve;
  hasDefaultSchemas: boolean;
}

/**
 * Finds where context values go in a job's dataset names, by resolving it with markers for the values.
 * So the naming rules stay in one place, and the routine needs none of them.
 */
export function findTemplates(exact: JobLineage, variables: ProjectVariable[], resolvers: Resolvers): Templates {
  const plain = plainTemplate(exact, variables, resolvers);
  if (plain) return { narrow: plain, wide: plain };
  const probe = probeWith(exact, resolvers.resolve);
  const withHoles = (marking: Marking): Template =>
    templateOf(marking, { ...resolvers, without: (blanks) => probe(marking.marked, blanks) });
  const found = markAtOnce(variables, probe) ?? markOneByOne(exact, variables, probe, { keepsRules: false });
  const wide = withHoles(found);
  if (givesSameNames(found.lineage, found.marked, exact)) return { narrow: wide, wide };
  const relevant = variables.filter(({ name }) => found.marked.has(name) || found.pinned.includes(name));
  return { narrow: withHoles(markOneByOne(exact, relevant, probe, { keepsRules: true })), wide };
}

function probeWith(exact: JobLineage, resolve: Resolve): Probe {
  return (marked, blanks = []) => {
    const values = new Map([...marked].map(([name, shape]) => [name, shape.text]));
    for (const name of blanks) values.set(name, '');
    return values.size > 0 ? resolve(values) : exact;
  };
}

/** Mostly a value is only copied into names, or does not matter. Then one analysis with all of them marked is enough. */
function plainTemplate(exact: JobLineage, variables: ProjectVariable[], resolvers: Resolvers): Template | undefined {
  const probe = probeWith(exact, resolvers.resolveInAny);
  const shapes = new Map(variables.map((variable) => [variable.name, shapeOf(variable)]));
  const lineage = probe(shapes);
  const marked = new Map([...shapes].filter(([, shape]) => isShown(shape, lineage)));
  const idle = new Map([...shapes].filter(([name]) => !marked.has(name)));
  const isPlain =
    variables.every((variable) => fittedShape(variable, lineage).text === shapeOf(variable).text) &&
    givesSameNames(lineage, marked, exact) &&
    doesTheSame(lineage, marked, exact);
  if (!isPlain) return undefined;
  if (marked.size === 0) return { lineage: exact, holes: new Map(), pinned: [] };
  const template = templateOf(
    { lineage, marked, pinned: [] },
    { ...resolvers, without: (blanks) => probe(shapes, blanks) },
  );
  // Oracle's default schema is the login, which is in no name otherwise.
  const blanks = [...template.holes.values()].map(({ blank }) => blank);
  return [...idle.values()].some((shape) => isIn([...textsOf(lineage), ...blanks].join(), shape))
    ? undefined
    : template;
}

/** Undefined if a variable that shows in no name changes one all the same. */
function markAtOnce(variables: ProjectVariable[], probe: Probe): Marking | undefined {
  const first = probe(new Map(variables.map((variable) => [variable.name, shapeOf(variable)])));
  const shapes = new Map(variables.map((variable) => [variable.name, fittedShape(variable, first)]));
  const isRefitted = variables.some((variable) => shapes.get(variable.name)?.text !== shapeOf(variable).text);
  const all = isRefitted ? probe(shapes) : first;
  const marked = new Map([...shapes].filter(([, shape]) => isShown(shape, all)));
  const lineage = marked.size === shapes.size ? all : probe(marked);
  return hasSameNames(lineage, all) ? { lineage, marked, pinned: [] } : undefined;
}

function markOneByOne(
  exact: JobLineage,
  variables: ProjectVariable[],
  probe: Probe,
  { keepsRules }: { keepsRules: boolean },
): Marking {
  const found: Marking = { lineage: exact, marked: new Map(), pinned: [] };
  // A port shows only once its host does.
  for (const variable of variables.toSorted((a, b) => Number(isNumeric(a)) - Number(isNumeric(b)))) {
    const { name } = variable;
    const probeAlso = (shape: Shape): JobLineage => probe(new Map(found.marked).set(name, shape));
    const first = probeAlso(shapeOf(variable));
    const shape = fittedShape(variable, first);
    const lineage = shape.text === shapeOf(variable).text ? first : probeAlso(shape);
    const losesRules = keepsRules && !givesSameNames(lineage, new Map([[name, shape]]), found.lineage);
    if (isShown(shape, lineage) && !losesRules) {
      found.marked.set(name, shape);
      found.lineage = lineage;
    } else if (!hasSameNames(lineage, found.lineage)) found.pinned.push(name);
  }
  return found;
}

function templateOf({ lineage, marked, pinned }: Marking, probing: BlankProbing): Template {
  const blanks = findBlanks(lineage, marked, probing);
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

/** A value such as `sales.orders` fills more than the one place where its marker turned up. */
function fittedShape(variable: ProjectVariable, probed: JobLineage): Shape {
  const shape = shapeOf(variable);
  const value = soleValue(variable);
  const isUnfit = !shape.pattern && value && isShown(shape, probed) && !fits(patternFor(probed, shape.text), value);
  // A deployment tool replaces `${db.host}` as a whole.
  return isUnfit && !/[{<]/.test(value) ? partsOf(variable, value) : shape;
}

function patternFor(lineage: JobLineage, marker: string): string {
  const has = (text: string): boolean => text.toLowerCase().includes(marker.toLowerCase());
  const datasets = datasetsOf(lineage);
  if (/^\d+$/.test(marker)) return '(\\d+)';
  if (datasets.some(({ namespace }) => has(namespace))) return WORD;
  // The file of a SQLite database comes before a slash.
  return datasets.some(({ name, kind }) => kind === 'table' && has(name.replace(/.*\//, ''))) ? IDENTIFIER : PATH;
}

function isShown(shape: Shape, lineage: JobLineage): boolean {
  return isIn(namesOf(lineage).join(), shape);
}

function isIn(text: string, { markers }: Shape): boolean {
  const folded = text.toLowerCase();
  return markers.some((marker) => folded.includes(marker.toLowerCase()));
}

/** As a table's prefix is. */
function isPartOfWord(lineage: JobLineage, marker: string): boolean {
  const alone = new RegExp(`(?<![\\w-])${marker}(?![\\w-])`, 'i');
  return !namesOf(lineage).some((name) => alone.test(name));
}

function fits(pattern: string, value: string): boolean {
  return new RegExp(`^(?:${pattern})$`).test(value);
}
