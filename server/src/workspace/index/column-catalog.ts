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
    if (sightings && !this.merged.has(key)) this.merged.set(key, merge(sightings, ignoresCase));
    return this.merged.get(key);
  }
}

/** A complete list wins over partial ones. Complete lists that disagree are not complete. */
function merge(sightings: KnownColumns[], ignoresCase: boolean): KnownColumns {
  const fold = (name: string): string => (ignoresCase ? name.toLowerCase() : name);
  const complete = sightings.filter((each) => each.complete);
  const [first] = complete;
  if (first && new Set(complete.map(({ names }) => names.map(fold).join('\n'))).size === 1) return first;
  const spellings = new Map<string, string>();
  for (const name of sightings.flatMap(({ names }) => names)) {
    if (!spellings.has(fold(name))) spellings.set(fold(name), name);
  }
  const partial = { names: [...spellings.values()], complete: false };
  return sightings.some(({ isLoaded }) => isLoaded) ? { ...partial, isLoaded: true } : partial;
}
