import type { Dataset } from '../model/dataset';
import type { JobLineage } from '../model/job-lineage';
import { familyNamed } from '../naming/databases';
import { datasetsOf, namesOf } from './comparison';
import { quoted, type Shapes } from './markers';

/** By a marker's spelling: what stands in its place when its variable is empty, if that is the same everywhere. */
type Blanks = Map<string, string | undefined>;

export interface BlankProbing {
  /** Analyses the job with these variables empty. */
  without: (variables: string[]) => JobLineage;
  /** The configuration sets a default schema for some server. */
  hasDefaultSchemas: boolean;
}

export function findBlanks(lineage: JobLineage, marked: Shapes, { without, hasDefaultSchemas }: BlankProbing): Blanks {
  // Of what may be empty, only a port and a schema have a default.
  const whole = [...marked].filter(([, { pattern }]) => !pattern);
  const groups = [whole.filter(([, { text }]) => /^\d+$/.test(text)), whole.filter(([name]) => /schema/i.test(name))];
  const usual = groups.flat().flatMap(([, { text }]) => usualBlanks(lineage, text));
  const byMarker = new Map(usual);
  if (!hasDefaultSchemas && usual.every(([marker, blank]) => blank && byMarker.get(marker) === blank)) return byMarker;

  const blanksFor = (group: typeof whole): [string, string | undefined][] => {
    const [names, markers] = [group.map(([name]) => name), group.map(([, { text }]) => text)];
    return group.length > 0 ? [...blanksOf(lineage, markers, without(names))] : [];
  };
  // One analysis mostly tells of both, but a name that loses one for good says nothing of the other.
  const atOnce = blanksFor(groups.flat());
  const isTold = groups.some(({ length }) => length === 0) || atOnce.every(([, blank]) => blank !== undefined);
  return new Map(isTold ? atOnce : groups.flatMap(blanksFor));
}

/** For each place where the marker stands. */
function usualBlanks(lineage: JobLineage, marker: string): [spelling: string, blank: string | undefined][] {
  return datasetsOf(lineage).flatMap((dataset) =>
    [...`${dataset.namespace} ${dataset.name}`.matchAll(new RegExp(marker, 'gi'))].map(
      ([spelling]): [string, string | undefined] => [spelling, databaseDefault(dataset, spelling)],
    ),
  );
}

/** Undefined where it takes an analysis to tell: Oracle's schema is the login, and SQL Server may name an instance. */
function databaseDefault({ kind, system, namespace, name }: Dataset, marker: string): string | undefined {
  const { port, defaultSchema } = familyNamed(system);
  if (kind !== 'table') return undefined;
  if (namespace.endsWith(`:${marker}`)) return system === 'mssql' ? undefined : port?.toString();
  return name.split('.').at(-2) === marker && defaultSchema !== 'USER' ? defaultSchema : undefined;
}

function blanksOf(lineage: JobLineage, markers: string[], withBlanks: JobLineage): Blanks {
  const found: Blanks = new Map();
  // A dataset may be both read and written.
  const blankNames = [...new Set(namesOf(withBlanks))];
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
