import type { Comparison } from '../catalog/compare';
import type { CatalogContents } from '../catalog/model';
import { readCatalogFiles } from '../catalog/read-files';
import { readMarquez } from '../catalog/read-marquez';
import { readCertificates } from '../transport/client-transport';
import { progress } from './output';

export interface CatalogFlags {
  catalog?: string;
  catalogNamespace?: string;
  apiKeyHeader?: string;
  caFile?: string;
}

/** Only the command line names the catalog, so the user's key goes nowhere that a repository chose. */
export async function readCatalog(flags: CatalogFlags): Promise<CatalogContents | undefined> {
  const { catalog, catalogNamespace, apiKeyHeader, caFile } = flags;
  if (catalog === undefined) {
    if (catalogNamespace !== undefined) throw new Error('--catalog-namespace needs --catalog.');
    return undefined;
  }
  if (!/^https?:\/\//i.test(catalog)) return readCatalogFiles(catalog, catalogNamespace);
  const ca = caFile === undefined ? undefined : readCertificates(caFile);
  const options = { apiKey: process.env.OPENLINEAGE_API_KEY, apiKeyHeader, ca };
  return readMarquez(catalog, options, progress('Reading namespaces'));
}

/** The comparison as `--format json` prints it. */
export function comparisonJson({ source, isByNameOnly, datasets, staleEdges, faults }: Comparison): object {
  return {
    source,
    isByNameOnly,
    datasets: datasets.map(({ namespace, name, status, isOnlyOurs, nearMiss, uses }) => ({
      ...{ namespace, name, status, isOnlyOurs },
      ...(nearMiss && { nearest: nearMiss.theirs, reason: nearMiss.reason, fixes: nearMiss.fixes }),
      jobs: [...new Set(uses.map(({ lineage }) => lineage.job.name))],
    })),
    staleEdges: staleEdges.map(({ source: from, target, column }) => ({ from, to: { ...target, column } })),
    faults,
  };
}
