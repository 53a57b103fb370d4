import type { Flow } from '../flow';
import type { Node } from '../graph';
import { passByPosition, passOn } from '../passing';
import { BUFFER } from '../run';
import type { Handler, Site } from '../site';

/** Rows kept in memory are no dataset: lineage passes through them, by position. */
export const KEPT_ROWS: Record<string, Handler> = {
  tHashOutput: (site) => keep(site, hashOf(site, site.node)),
  tHashInput: (site) => fetchKept(site, hashOf(site, site.find(site.settings.value('LIST')))),
  tBufferOutput: (site) => keep(site, BUFFER),
  tBufferInput: (site) => fetchKept(site, BUFFER),
};

function keep(site: Site, store: string): void {
  if (site.inputs.length === 0) return;
  passOn(site, site.run.iterationInfluences);
  const { kept } = site.run.memory;
  kept.set(store, [
    ...(kept.get(store) ?? []),
    ...site.shown.slice(0, 1).map(({ flow }) => (flow.fields.length > 0 ? flow : site.main)),
  ]);
}

function fetchKept(site: Site, store: string): void {
  const { memory, foresight } = site.run;
  const flows: Flow[] | undefined = memory.kept.get(store) ?? foresight?.kept.get(store);
  if (flows) return passByPosition(site, flows);
  memory.missed.add(store);
  passByPosition(
    site,
    [],
    [site.gap('unknown', 'missing-column', `Nothing in the job fills what ${site.name} reads.`)],
  );
}

/** Outputs that link with one another share the store of the first. */
function hashOf(site: Site, output: Node | undefined): string {
  const seen = new Set<Node>();
  let first = output;
  while (first && !seen.has(first) && first.component.settings.isOn('LINK_WITH')) {
    seen.add(first);
    first = site.find(first.component.settings.value('LIST')) ?? first;
  }
  return `hash ${first?.name ?? site.name}`;
}
