import type { Dataset } from '../model/dataset';
import { originsOf } from '../model/origins';
import type { Place } from '../model/place';
import type { Step, Use } from '../model/step';
import { use } from './flow';
import type { Site } from './site';
import { sourceStep } from './source-step';

/** One column that stands for many. They are named if the workspace knows the dataset, and are one `*` otherwise. */
export function dynamicSource(site: Site, dataset: Dataset, label: string, place: Place): Step {
  const temporary = site.run.temporaryTables
    .get(dataset.key)
    ?.flatMap((write) => write.columns.map(({ name }) => name));
  const known = temporary ? { names: temporary, complete: true } : site.run.host.columnsOf(dataset);
  const taken = new Set(site.columns.map((column) => column.physicalName.toLowerCase()));
  const names = known?.names.filter((name) => !taken.has(name.toLowerCase())) ?? [];
  if (names.length === 0) {
    const message = `The columns of ${dataset.name} are known only at run time, so * stands for all of them.`;
    return site.step(label, [], {
      place,
      source: { dataset, column: '*' },
      gaps: [site.gap('assumed', 'dynamic-schema', message, place)],
    });
  }
  if (!known?.complete) {
    const message = `The columns of ${dataset.name} are those that other jobs name; it may have more.`;
    site.gap('assumed', 'dynamic-schema', message, place);
  }
  const members = new Map(names.map((name) => [name, sourceStep(site, name, dataset, name, { place })]));
  return bundle(site, label, place, members);
}

export function bundle(site: Site, label: string, place: Place, members: Map<string, Step>): Step {
  const uses = [...members.values()].flatMap((step) => use({ step }));
  return site.step(label, uses, { place, members });
}

/** A column out of a dynamic one. Naming it tells which column of the dataset behind the `*` it is. */
export function member(site: Site, whole: Step, name: string): Use[] {
  const found = [...(whole.members ?? [])].find(([each]) => each.toLowerCase() === name.toLowerCase());
  if (found) return use({ step: found[1] });
  const { origins } = originsOf(whole);
  const datasets = new Set(origins.map(({ dataset }) => dataset));
  const [dataset] = datasets;
  const isUntouched = dataset && datasets.size === 1 && origins.every(({ kind }) => kind === 'identity');
  return isUntouched ? use({ step: sourceStep(site, name, dataset, name) }) : use({ step: whole }, 'transformation');
}
