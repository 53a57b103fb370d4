import { groupBy } from '../../model/collections';
import { mapDatasets, originOf, type AnyDataset, type AnyEvent } from '../../model/event';
import { facet, PRODUCER_PREFIX, type SchemaField, type TalendExport } from '../../model/facets';
import { UNKNOWN_TYPE } from '../../openlineage/spellings';
import type { StoredLineage } from './stored';

/** Marquez knows a column by its name and its type. Under a second type, a walk from the first would end. */
export function withStoredTypes(event: AnyEvent, stored: StoredLineage): AnyEvent {
  return mapOwnDatasets(event, (dataset) => {
    const [schema, held] = [dataset.facets?.schema, stored.dataset(dataset)];
    if (!schema?.fields || !held) return dataset;
    const byName = groupBy(held.fields, ({ name }) => name);
    const fields = schema.fields.map((field) => {
      const others = byName.get(field.name)?.flatMap(({ type }) => (type && type !== field.type ? type : []));
      return { ...field, type: others?.sort()[0] ?? field.type };
    });
    return { ...dataset, facets: { ...dataset.facets, schema: { ...schema, fields } } };
  });
}

/**
 * An event replaces a dataset's columns and descriptions, so it must repeat those that others gave. A facet notes which
 * columns each project gave, so that one which it drops does go. `projects` are those of the whole emit.
 */
export function withStoredColumns(event: AnyEvent, stored: StoredLineage, projects: Set<string>): AnyEvent {
  const origin = originOf(event);
  return mapOwnDatasets(event, (dataset) => {
    const held = stored.dataset(dataset);
    const given = [...(held?.givenBy ?? [])];
    const others = given.filter(([project]) => !origin || !projects.has(project));
    const isOfOthers = (name: string): boolean => {
      if (!held?.givenBy) return !origin || !held?.isLastDescribedByUs;
      const gave = ([, columns]: [string, string[]]): boolean => columns.includes(name);
      return others.some(gave) || !given.some(gave);
    };
    const theirs = held?.fields.filter(({ name }) => isOfOthers(name)) ?? [];

    const fields = new Map<string, SchemaField>(dataset.facets?.schema?.fields?.map((each) => [each.name, each]));
    const isOfAnotherTool = (name: string): boolean =>
      theirs.some((each) => each.name === name) && !others.some(([, columns]) => columns.includes(name));
    const own = [...fields.keys()].filter((name) => !isOfAnotherTool(name));
    const isWritten = !event.inputs?.includes(dataset);
    for (const { name, type, description } of theirs) {
      const field = fields.get(name);
      if (field) fields.set(name, { ...field, description: field.description ?? description });
      // Repeated for an input, a column without a type would be there twice.
      else if (type || isWritten) fields.set(name, { name, type: type || UNKNOWN_TYPE, description });
    }
    const givenBy = Object.fromEntries(origin ? [...others, [projectKey(origin), own]] : others);
    const { description } = held ?? {};
    const facets = {
      schema: fields.size > 0 ? facet('SchemaDatasetFacet', { fields: [...fields.values()] }) : undefined,
      documentation: description ? facet('DocumentationDatasetFacet', { description }) : undefined,
      talend_columns:
        origin || held?.givenBy || theirs.length > 0 ? facet('TalendColumnsDatasetFacet', { givenBy }) : undefined,
    };
    return { ...dataset, facets: { ...dataset.facets, ...facets } };
  });
}

export function projectKey({ project, projectId }: TalendExport): string {
  return [project, projectId].filter(Boolean).join(' ');
}

/** Writing under a symlink's name makes the dataset, and its namespace's list, answer 500 for good. */
export function damageBy({ outputs, dataset }: AnyEvent, stored: StoredLineage): string | undefined {
  for (const each of [...(outputs ?? []), ...(dataset ? [dataset] : [])]) {
    const other = stored.dataset(each)?.aliasOf;
    if (!other) continue;
    const [name, meant] = [each, other].map(({ namespace, name }) => `${namespace} ${name}`);
    return `Marquez takes ${name} for a symlink to ${meant}, and would break if it were written under that name. Give it that alias in talend-lineage.yaml`;
  }
  return undefined;
}

/** Another producer's event in a folder is sent as it is. */
function mapOwnDatasets(event: AnyEvent, change: (dataset: AnyDataset) => AnyDataset): AnyEvent {
  return event.producer.startsWith(PRODUCER_PREFIX) ? mapDatasets(event, change) : event;
}
