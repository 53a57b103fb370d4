import { flatten, HOLE, identityOf, render, trim, type Hole, type Piece } from '../java/value';
import type { Dataset, Identity, Spelling } from '../model/dataset';
import { supplyVariable, type Fix } from '../model/fix';
import { originsOf } from '../model/origins';
import type { Problem, ProblemCode } from '../model/problem';
import type { Use } from '../model/step';
import { redact } from '../talend/secrets';
import type { Connection, Identifier } from './connection';
import { causeOf, isUnset, split, type NamePart } from './name-part';
import { applyRules, type NamingRules } from './rules';
import type { StatedValue } from './stated-names';

/** What naming a dataset needs to know of its job, and where problems go. */
export interface NamingContext {
  project: string;
  job: string;
  context: string;
  namingRules: (namespace: string) => NamingRules | undefined;
  /** The `ol_dataset` variable that belongs to a host's or folder's variable, if the job has one. */
  statedFor: (variable: string, kind: 'server' | 'folder') => StatedValue | undefined;
  /** Is told of each table's name. For a synonym, it gives the name that this stands for. */
  noteTable?: (table: NamedTable) => Identifier[] | undefined;
  report: (problem: Problem) => void;
  /** The name depends on these columns, which makes their datasets inputs of the job. */
  dependOn: (uses: Use[]) => void;
  /** For each name that is scoped to the job, the different values that it was built from so far. */
  scopedNames?: Map<string, string[]>;
}

export interface NamedTable {
  dataset: Dataset;
  connection: Connection;
  identifiers: Identifier[];
  /** The parts of the name that the database knows it by. */
  segments: string[];
}

export interface NamedLocation {
  namespace: string;
  name: string;
  kind: Dataset['kind'];
  system: string;
  ignoresCase?: 'columns' | 'all';
  /** What it would be called, had an `ol_dataset` variable not named it. */
  physical?: Identity;
}

/** For working out a name that nobody needs to mend, such as that of an unused connection. */
export function withoutReports(naming: NamingContext): NamingContext {
  const { project, job, context, scopedNames } = naming;
  return {
    ...{ project, job, context, scopedNames },
    namingRules: (namespace) => naming.namingRules(namespace),
    statedFor: (variable, kind) => naming.statedFor(variable, kind),
    noteTable: naming.noteTable,
    report: () => undefined,
    dependOn: () => undefined,
  };
}

/** Marquez cuts longer names when it looks them up. */
const MAX_NAME_LENGTH = 255;
const SUPPLY = 'set it under contextValues in talend-lineage.yaml';

/** Builds one dataset's identity, and reports whatever keeps a part of it from being known. */
export class DatasetNamer {
  /** Where the name's parts came from. The functions that build the name fill it in. */
  readonly spelling: Omit<Spelling, 'place'> = {};
  /** All that the name was built from. */
  private readonly parts: Piece[] = [];
  private readonly notes = new Set<string>();

  constructor(readonly naming: NamingContext) {}

  /** The text of a part, with its holes visible. Holes that the user can fill are reported. */
  text(part: NamePart, pieces: Piece[] = trim(part.pieces)): string {
    for (const piece of pieces) if (piece.kind === 'hole') this.reportHole(piece, part);
    this.parts.push(...pieces);
    return render(pieces);
  }

  /** `host:port`, or if the host is not known, a stand-in such as `unresolved.shop.context.db_host`. */
  authority(address: NamePart, port: NamePart | undefined, defaultPort?: number): string {
    const parts = split(address, /^(?<scheme>[a-z]+:\/\/)?(?<host>[^]*?)(?:[:,](?<port>[\d\uE002]+))?\/*$/di);
    if (parts?.scheme) {
      const message = 'A host is a name or an address, not a URL. Remove the scheme before it.';
      this.report('unconventional-name', address, message);
    }
    const host = this.host(parts?.host ?? address);
    if (host.startsWith('unresolved.')) return host;
    const number = this.port(parts?.port ?? port) ?? defaultPort;
    return number === undefined ? host : `${host}:${number}`;
  }

  host(part: NamePart, noun = 'host'): string {
    const name = this.text(part).toLowerCase();
    this.spelling.root ??= causeOf(part);
    const isKnown = !flatten(part.pieces).includes(HOLE);
    if (isKnown && /^[a-z\d_][a-z\d_.-]{0,252}$/.test(name)) return name;
    if (!name) {
      const message = `No ${noun} is set, so the datasets behind it cannot be named. Enter the ${noun}.`;
      this.report('missing-host', part, message);
    } else if (isKnown) {
      const message = `Marquez cannot store the ${noun} "${redact(render(trim(part.pieces)))}" in a namespace. Use letters, digits, dots, hyphens and underscores only.`;
      this.report('unstorable-name', part, message);
    }
    return this.unresolvedHost(part);
  }

  unresolvedHost(part: NamePart, owner?: string): string {
    const pieces = trim(part.pieces);
    const variable = (pieces.find((piece) => piece.kind === 'hole') ?? pieces[0])?.variable;
    this.note('The host is not known.');
    const name = `unresolved.${this.naming.project}.${owner ?? (variable ? `context.${variable.name}` : part.component)}`;
    return name.toLowerCase().replace(/[^a-z\d_.-]/g, '_');
  }

  note(sentence: string): void {
    this.notes.add(sentence);
  }

  report(code: ProblemCode, part: NamePart, message: string, fixes?: Fix[]): void {
    const place = causeOf(part);
    const related = place === part.place ? [] : [{ message: this.usedBy(part), place: part.place }];
    this.naming.report({ code, message, place, related, fixes });
  }

  /** Reports a password or a key that is written out in a URL. Names never hold it either way. */
  checkCredentials(url: NamePart): void {
    const visible = flatten(url.pieces)
      .replace(/:\uE002+@/, '@')
      // A user's name alone is left out of lineage too, but is no fault. A longer one is a token.
      .replace(/\/\/[^/:@]{1,15}@/, '//')
      .replaceAll(HOLE, '');
    if (redact(visible) === visible) return;
    const message =
      'This URL holds a password or a key in clear text. It is left out of all lineage; move it to a context variable of type Password.';
    const holder = url.pieces.find((piece) => piece.kind === 'text' && redact(piece.text) !== piece.text);
    this.report('credentials-in-url', holder ? { ...url, pieces: [holder] } : url, message);
  }

  /**
   * Finishes the name. `last` is the table, file or topic without what qualifies it. If it has no known text, the name
   * is scoped to the job, as in `unresolved/shop/Load/*`, so that it meets no other job's dataset by accident.
   */
  dataset(identity: NamedLocation, last: NamePart, segments: string[] = [identity.name]): Dataset {
    const { kind, system, ignoresCase } = identity;
    const pieces = trim(last.pieces);
    if (pieces.length === 0) {
      this.report('missing-name', last, `No ${kind === 'endpoint' ? 'address' : kind} is named here. Enter its name.`);
    }
    // A mask such as `*.*` names every file of a folder, which says something only if the folder is known.
    const isMask = pieces.some((piece) => piece.kind === 'hole' && piece.reason === 'pattern');
    const literal = isMask ? identity.name.replace(/context\.\w+/g, '') : flatten(pieces);
    const hasText = kind === 'endpoint' ? pieces.length > 0 : /[\p{L}\p{N}]/u.test(literal);
    const written = hasText
      ? identity.name
      : this.scopedToJob([...segments, pieces.length ? '' : '*'], kind === 'file' ? this.parts : pieces);
    const { physical = { namespace: identity.namespace, name: written } } = identity;
    const { namespace, name, columnCase, overridden } = applyRules(
      { namespace: identity.namespace, name: written, kind, ignoresCase },
      (each) => this.naming.namingRules(each),
    );
    if (name.length > MAX_NAME_LENGTH) {
      const message = `The dataset's name has ${name.length} characters, and Marquez finds none over ${MAX_NAME_LENGTH}. Shorten it.`;
      this.report('unstorable-name', last, message);
    }
    const key = `${namespace}\n${ignoresCase === 'all' ? name.toLowerCase() : name}`;
    const ignoresColumnCase = ignoresCase !== undefined || columnCase !== undefined;
    const spelling: Spelling = { place: last.place, ...this.spelling, ...(overridden && { overridden }) };
    const notes = [...this.notes];
    const dataset: Dataset = { namespace, name, key, kind, system, ignoresColumnCase, notes, spelling };
    if (namespace !== physical.namespace || name !== physical.name) dataset.physical = physical;
    if (columnCase) dataset.columnCase = columnCase;
    const listing = this.parts.find((piece) => piece.listing)?.listing;
    if (listing) dataset.listing = listing;
    return dataset;
  }

  /** Two names that look alike but come from different values are told apart, as `Load` and `Load~2`. */
  private scopedToJob(segments: string[], pieces: Piece[]): string {
    const { project, job, scopedNames } = this.naming;
    const values = [
      ...new Set(
        pieces.flatMap((piece) => (piece.kind === 'hole' && piece.reason === 'runtime' ? identityOf(piece) : [])),
      ),
    ].join();
    const earlier = scopedNames?.get(segments.join('/')) ?? [];
    if (!earlier.includes(values)) scopedNames?.set(segments.join('/'), [...earlier, values]);
    const position = earlier.includes(values) ? earlier.indexOf(values) : earlier.length;
    const all = [
      'unresolved',
      project.toLowerCase(),
      position > 0 ? `${job}~${position + 1}` : job,
      ...segments,
    ].filter(Boolean);
    return all.join('/').replace(/\/{2,}/g, '/');
  }

  private port(part: NamePart | undefined): number | undefined {
    if (!part || isUnset(part)) return undefined;
    const text = this.text(part);
    if (/^\d{1,5}$/.test(text)) return Number(text);
    const message = 'The port is not a number, so the default port is assumed. Enter the port.';
    if (flatten(part.pieces).includes(HOLE)) this.note('The port is not known, so the default is assumed.');
    else this.report('unconventional-name', part, message);
    return undefined;
  }

  private reportHole(hole: Hole, part: NamePart): void {
    const { variable, reason } = hole;
    const related = [{ message: this.usedBy(part), place: part.place }];
    this.naming.dependOn(hole.uses);
    const isOwn = variable?.place.file === part.place.file;
    const fixes = variable && supplyVariable(variable.name, this.naming.context, isOwn ? this.naming.job : undefined);
    if (variable && reason === 'empty') {
      this.note(`context.${variable.name} is empty.`);
      const message = `context.${variable.name} is empty ${variable.whereEmpty ?? 'here'}, and a dataset's name is built from it. Give it a value, or ${SUPPLY}.`;
      this.naming.report({ code: 'empty-context-variable', message, place: variable.place, related, fixes });
    } else if (variable && reason === 'undefined') {
      this.note(`context.${variable.name} is not defined.`);
      const message = `The job has no context variable ${variable.name}, and a dataset's name is built from it. Add the variable, or ${SUPPLY}.`;
      this.naming.report({ code: 'undefined-context-variable', message, place: variable.place, related, fixes });
    } else if (reason === 'runtime') {
      this.note('* stands for a value that is known only at run time.');
      for (const gap of hole.uses.flatMap((use) => originsOf(use.step).gaps)) {
        if (gap.reason !== 'unset-global' && gap.reason !== 'unknown-variable' && gap.reason !== 'unparsed-java')
          continue;
        const message = `${gap.message} A dataset's name is built from it. Correct the expression, or replace it in talendExpressionOverrides.csv.`;
        this.naming.report({ code: 'unresolved-name', message, place: gap.place ?? part.place, related });
      }
    }
  }

  private usedBy(part: NamePart): string {
    return `Used by ${part.component} in ${this.naming.job}`;
  }
}
