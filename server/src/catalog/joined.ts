import type { Dataset, Identity } from '../model/dataset';
import { showLocation } from '../naming/location';
import { inCase, showName, type LetterCase } from '../naming/rules';

/** Our datasets that the catalog has already. A fix that would rename one of them is not offered. */
export class Joined {
  private readonly names = new Set<string>();
  private readonly folders = new Set<string>();
  private readonly namespaces = new Map<string, { lower: boolean; upper: boolean; assumesSchema: boolean }>();

  add(ours: Identity, uses: Dataset[]): void {
    const { namespace, name } = ours;
    const { lower = true, upper = true, assumesSchema = false } = this.namespaces.get(namespace) ?? {};
    this.names.add(showName(ours));
    this.namespaces.set(namespace, {
      lower: lower && inCase(name, 'lower') === name,
      upper: upper && inCase(name, 'upper') === name,
      assumesSchema: assumesSchema || uses.some(({ spelling }) => spelling?.isSchemaAssumed),
    });
    const location = uses[0]?.kind === 'file' ? showLocation(ours) : '';
    for (const { index } of location.matchAll(/\//g)) this.folders.add(location.slice(0, index));
  }

  has(name: Identity): boolean {
    return this.names.has(showName(name));
  }

  hasAnyIn(namespace: string): boolean {
    return this.namespaces.has(namespace);
  }

  hasAnyBelow(folder: string): boolean {
    return this.folders.has(folder);
  }

  isAllIn(letterCase: LetterCase, namespace: string): boolean {
    return this.namespaces.get(namespace)?.[letterCase] ?? true;
  }

  assumesSchemaIn(namespace: string): boolean {
    return this.namespaces.get(namespace)?.assumesSchema ?? false;
  }
}
