/** Each view that a job reaches, directly or through another, is a job of its own, with one component. */
import { definitionsOf, doubtOf, homeOf, objectsOf, RELATIONS, type NamedObject } from '../components/database/objects';
import { Query } from '../components/database/query';
import type { Definition } from '../definitions/model';
import type { JobIdentity } from '../model/job-lineage';
import type { Place } from '../model/place';
import type { Pausable } from './pausable';
import type { Walk } from './walk';

const MAX_VIEWS = 2000;

export function* walkViews(walks: Walk[]): Pausable<{ walk: Walk; place: Place }[]> {
  const views = new Map<string, { walk: Walk; place: Place }>();
  const pending = walks[0]?.host.hasDefinitions() ? walks.map((walk) => ({ walk, within: new Set<Definition>() })) : [];
  for (const { walk, within } of pending) {
    for (const { dataset } of walk.findings.reads) {
      const object =
        views.has(dataset.key) || views.size >= MAX_VIEWS ? undefined : objectsOf(walk).named.get(dataset.key);
      const [definition] = object ? definitionsOf(walk, object, RELATIONS).definitions : [];
      // In `CREATE VIEW orders AS SELECT … FROM raw.orders`, the bare name fits `raw.orders` too.
      if (
        !object ||
        definition?.kind !== 'view' ||
        within.has(definition) ||
        walk.findings.declaredColumns.has(dataset.key)
      )
        continue;
      const inner = walkView(walk, object, definition);
      views.set(dataset.key, { walk: inner, place: definition.place });
      pending.push({ walk: inner, within: new Set([...within, definition]) });
      yield;
    }
  }
  return [...views.values()];
}

function walkView(reader: Walk, object: NamedObject, definition: Definition): Walk {
  const { dataset, connection, segments } = object;
  const { project, projectRoot } = reader.job;
  const { code, place } = definition;
  const job: JobIdentity = {
    kind: 'view',
    file: place.file,
    name: dataset.name,
    namespace: dataset.namespace,
    project,
    projectRoot,
    folder: '',
    version: '',
  };
  const context = reader.forDefinition(job, segments.at(-1) ?? dataset.name, place);
  const view = {
    dataset,
    home: homeOf(definition, object),
    doubt: doubtOf(definitionsOf(reader, object, RELATIONS), object),
  };
  new Query(context, connection, { definition: code ?? { text: '' }, place }, { view }).record();
  return context.walk as Walk;
}
