import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import addFormats from 'ajv-formats';
import { Ajv2020 } from 'ajv/dist/2020';
import { datasetsOf, type AnyEvent } from '../../server/src/model/event';

const FOLDERS = [path.join(__dirname, 'spec'), path.join(__dirname, '../../schemas/facets')];
const schemas = FOLDERS.flatMap((folder) => readdirSync(folder).map((name) => path.join(folder, name)))
  .filter((name) => name.endsWith('.json'))
  .map((name) => JSON.parse(readFileSync(name, 'utf8')));
const ajv = addFormats(new Ajv2020({ schemas, strict: false, allErrors: true }));

/** The event's schema never looks inside a facet, so each facet is held against its own. */
export function schemaErrors(event: AnyEvent): string[] {
  const owners = [['Run', event.run], ['Job', event.job], ...datasetsOf(event).map((each) => ['Dataset', each])];
  const facets = (owners as [string, Record<string, object>?][]).flatMap(([kind, owner]) =>
    Object.entries({ ...owner?.facets, ...owner?.inputFacets, ...owner?.outputFacets }).flatMap(([key, facet]) =>
      facet ? facetErrors(kind, key, facet) : [],
    ),
  );
  return [...errorsOf(event.schemaURL, event), ...facets];
}

/** A facet's schema also says under which key it goes, and its name on what. */
function facetErrors(kind: string, key: string, facet: object): string[] {
  const url = (facet as { _schemaURL: string })._schemaURL;
  const { properties } = schemas.find((schema) => url.startsWith(`${schema.$id}#`)) ?? {};
  const isPlaced = url.endsWith(`${kind}Facet`) && (!properties || key in properties);
  return [...errorsOf(url, facet), ...(isPlaced ? [] : [`${url} does not go under ${key} of a ${kind}`])];
}

function errorsOf(url: string, value: unknown): string[] {
  return ajv.validate(url, value) ? [] : [`${url}: ${ajv.errorsText()}`];
}
