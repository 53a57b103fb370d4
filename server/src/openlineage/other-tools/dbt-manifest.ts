import type { CatalogContents, CatalogDataset } from '../../model/catalog';
import { objectOf, type Json } from '../../model/json';
import { Refusal } from '../../model/refusal';
import { conventionsOf, faultOfNamespace } from '../../naming/conventions';

const RELATIONS = ['model', 'seed', 'snapshot', 'source'];

export function isManifest({ metadata, nodes }: Json): boolean {
  return nodes !== undefined && /manifest/.test(String(objectOf(metadata).dbt_schema_version));
}

/** The tables of a dbt project, named as dbt's OpenLineage integration names them. Only the profile has the host. */
export function readManifest(manifest: Json, namespace?: string): Omit<CatalogContents, 'source'> {
  const fault = namespace === undefined ? undefined : faultOfNamespace(namespace);
  if (fault) throw new Refusal(`The manifest's namespace is wrong. ${fault}`);
  const adapter = objectOf(manifest.metadata).adapter_type;
  const scheme = typeof adapter === 'string' ? (conventionsOf(adapter)[0]?.scheme ?? adapter) : undefined;
  const own = namespace ?? scheme;
  if (!own) throw new Refusal('The manifest does not say which kind of database it is for. Give its namespace.');
  const isHostUnknown = namespace === undefined && scheme !== 'bigquery';

  const nodes = [manifest.nodes, manifest.sources].flatMap((each) => Object.values(objectOf(each)).map(objectOf));
  const datasets = nodes
    .filter(
      (node) => RELATIONS.includes(String(node.resource_type)) && objectOf(node.config).materialized !== 'ephemeral',
    )
    .map(({ database, schema, alias, identifier, name, columns }): CatalogDataset => {
      const parts = [database, schema, alias ?? identifier ?? name].filter((part) => typeof part === 'string' && part);
      return { namespace: own, name: parts.join('.'), isHostUnknown, columns: Object.keys(objectOf(columns)) };
    });
  return { datasets, faults: [] };
}
