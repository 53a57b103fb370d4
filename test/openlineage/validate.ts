import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import type { RunEvent } from '../../server/src/openlineage/model';

const SPEC = path.join(__dirname, 'spec');
const schemas = readdirSync(SPEC)
  .filter((name) => name.endsWith('.json'))
  .map((name) => JSON.parse(readFileSync(path.join(SPEC, name), 'utf8')));
const ajv = addFormats(new Ajv2020({ schemas, strict: false, allErrors: true }));

/** The event's schema never looks inside a facet, so each facet is held against its own. */
export function schemaErrors(event: RunEvent): string[] {
  const owners = [event.run, event.job, ...event.inputs, ...event.outputs];
  const facets = owners.flatMap((owner) => Object.values(owner.facets));
  return [errorsOf(event.schemaURL, event), ...facets.map((facet) => errorsOf(facet._schemaURL, facet))].flat();
}

function errorsOf(url: string, value: unknown): string[] {
  return ajv.validate(url, value) ? [] : [`${url}: ${ajv.errorsText()}`];
}
