import type { KnownColumns } from '../../model/job-lineage';

/** What all jobs together show of each dataset's columns. */
export class ColumnCatalog {
  private readonly sightings = new Map<string, KnownColumns[]>();
  private readonly merged = new Map<string, KnownColumns>();

  /** The order of the additions decides the order of the columns. */
  add(knownColumns: Map<string, KnownColumns>): void {
    for (const [key, columns] of knownColumns) {
      const known = this.sightings.get(key);
      if (known) known.push(columns);
      else this.sightings.set(key, [columns]);
    }
  }

  columnsOf(key: string, ignoresCase: boolean): KnownColumns | undefined {
    const sightings = this.sightings.get(key);
    if (sightings && !this.merged.has(key)) {
      // Set first as it stands, since tables may be created from each other.
      this.merged.set(key, merge(sightings, ignoresCase));
      if (sightings.some(({ madeOf }) => madeOf)) {
        const resolved = sightings.map((each) => this.resolved(each, ignoresCase));
        this.merged.set(key, merge(resolved, ignoresCase));
      }
    }
    return this.merged.get(key);
  }

  /** `CREATE TABLE b AS SELECT * FROM a` gives `b` the columns of `a`, through any number of jobs. */
  private resolved(sighting: KnownColumns, ignoresCase: boolean): KnownColumns {
    const parts = sighting.madeOf?.map((part) =>
      typeof part === 'string' ? { names: [part], complete: true } : this.columnsOf(part.allOf, ignoresCase),
    );
    if (!parts) return sighting;
    const complete = parts.every((part) => part?.complete);
    return { names: [...parts.flatMap((part) => part?.names ?? []), ...(complete ? [] : sighting.names)], complete };
  }
}

/** A complete list wins over partial ones. Complete lists that disagree are not complete. */
function merge(sightings: KnownColumns[], ignoresCase: boolean): KnownColumns {
  const fold = (name: string): string => (ignoresCase ? name.toLowerCase() : name);
  const complete = sightings.filter((each) => each.complete);
  const [first] = complete;
  const listOf = ({ names, statement }: KnownColumns): string => statement?.text ?? names.map(fold).join('\n');
  if (first && new Set(complete.map(listOf)).size === 1) return first;
  const loaded = sightings.filter(({ isLoaded }) => isLoaded);
  const spellings = new Map<string, string>();
  for (const name of [...loaded, ...sightings].flatMap(({ names }) => names)) {
    if (!spellings.has(fold(name))) spellings.set(fold(name), name);
  }
  const partial = { names: [...spellings.values()], complete: false };
  if (loaded.length === 0) return partial;
  return { ...partial, isLoaded: true, isOrdered: loaded.every((each) => listOf(each) === listOf(partial)) };
}
