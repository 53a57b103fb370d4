import { identityKey } from '../model/dataset';
import { datasetsOf, type AnyDataset, type AnyEvent } from '../model/event';
import { PRODUCER_PREFIX } from '../model/facets';
import { MAX_LENGTH } from './limits';

const STORABLE_NAMESPACE = /^[A-Za-z0-9_.:/@+=;-]{1,1024}$/;

/**
 * Why an event must not go to Marquez; empty if it may. Marquez's own answer is no guide: it stores a bad namespace
 * before it refuses it, which breaks its UI for everyone, and it drops a bad column edge and reports success.
 */
export function faultsOf(event: AnyEvent): string[] {
  const datasets = datasetsOf(event);
  const symlinks = datasets.flatMap((dataset) => dataset.facets?.symlinks?.identifiers ?? []);
  const identities = [...(event.job ? [event.job] : []), ...datasets, ...symlinks];
  const faults = [
    ...identities.flatMap(({ namespace, name }) => [...namespaceFaults(namespace), ...nameFaults(name)]),
    // Another producer may rely on columns that an earlier event declared.
    ...(event.producer.startsWith(PRODUCER_PREFIX) ? [...datasets.flatMap(schemaFaults), ...edgeFaults(event)] : []),
  ];
  return [...new Set(faults)];
}

export function isStorableNamespace(namespace: string): boolean {
  return STORABLE_NAMESPACE.test(namespace);
}

function namespaceFaults(namespace: string): string[] {
  if (isStorableNamespace(namespace)) return [];
  return [`Marquez cannot store the namespace "${namespace}": it takes up to 1024 letters, digits and _.:/@+=;-`];
}

function nameFaults(name: string): string[] {
  if (name.trim() === '') return ['A name is blank'];
  return name.length > MAX_LENGTH ? [`The name "${name.slice(0, 40)}…" is over ${MAX_LENGTH} characters long`] : [];
}

function schemaFaults(dataset: AnyDataset): string[] {
  return (dataset.facets?.schema?.fields ?? []).flatMap(({ name, type }) => [
    ...nameFaults(name),
    ...(type ? [] : [`The column ${name} of ${dataset.name} has no type`]),
  ]);
}

function edgeFaults({ inputs = [], outputs = [] }: AnyEvent): string[] {
  const inputColumns = new Map(inputs.map((input) => [identityKey(input), columnsOf(input)]));
  return outputs.flatMap((output) => {
    const ownColumns = columnsOf(output);
    return Object.entries(output.facets?.columnLineage?.fields ?? {}).flatMap(([column, { inputFields }]) =>
      inputFields
        .filter((source) => !ownColumns.has(column) || !inputColumns.get(identityKey(source))?.has(source.field))
        .map(({ name, field }) => `The edge from ${name}.${field} to ${output.name}.${column} ends in no schema`),
    );
  });
}

function columnsOf(dataset: AnyDataset): Set<string> {
  return new Set(dataset.facets?.schema?.fields?.map((field) => field.name));
}
