import type { Identity } from '../model/dataset';
import { mapDatasets, type AnyEvent } from '../model/event';
import type { InputField } from '../model/facets';

interface Spelling {
  table(name: string): string;
  column(name: string): string;
}

const lower = (name: string): string => name.toLowerCase();
/** Oracle's connector keeps the case of a quoted name. */
const lowerIfFolded = (name: string): string => (name === name.toUpperCase() ? lower(name) : name);

/** How DataHub's own connectors name tables by default, where that differs from OpenLineage. By the scheme. */
const SPELLINGS: Record<string, Spelling> = {
  snowflake: { table: lower, column: lower },
  oracle: { table: (name) => name.split('.').slice(-2).map(lowerIfFolded).join('.'), column: lowerIfFolded },
};

/** Under any other name, DataHub would make a second dataset beside the one that it ingested. */
export function withDataHubNames(event: AnyEvent): AnyEvent {
  const source = (each: InputField): InputField => ({
    ...renamed(each),
    field: spellingOf(each)?.column(each.field) ?? each.field,
  });
  return mapDatasets(event, (dataset) => {
    const lineage = dataset.facets?.columnLineage;
    if (!lineage?.fields) return renamed(dataset);
    const fields = Object.entries(lineage.fields).map(([column, field]) => [
      spellingOf(dataset)?.column(column) ?? column,
      { ...field, inputFields: field.inputFields.map(source) },
    ]);
    const columnLineage = { ...lineage, fields: Object.fromEntries(fields), dataset: lineage.dataset?.map(source) };
    return { ...renamed(dataset), facets: { ...dataset.facets, columnLineage } };
  });
}

function renamed<Named extends Identity>(named: Named): Named {
  return { ...named, name: spellingOf(named)?.table(named.name) ?? named.name };
}

function spellingOf({ namespace }: Identity): Spelling | undefined {
  return Object.entries(SPELLINGS).find(([scheme]) => namespace.startsWith(`${scheme}://`))?.[1];
}
