import { RE2JS } from 're2js';
import * as z from 'zod';
import { adviceOnNamespace, faultOfNamespace } from '../../naming/conventions';
import { parseLocation } from '../../naming/location';
import { parseName } from '../../naming/rules';
import type { Path } from './explain-issues';
import { aliasChain } from './naming-rules';
import type { Configuration } from './schema';

/** The keys of `talend-lineage.yaml` that state and check the names of datasets. */

function checked(faultOf: (text: string) => string | undefined): z.ZodString {
  return z.string().superRefine((text, context) => {
    const message = faultOf(text);
    if (message) context.addIssue({ code: 'custom', message });
  });
}

export const namespace = checked(faultOfNamespace);
const name = z.string().min(1);
const namespacePattern = checked((text) => faultOfNamespace(text.replaceAll('*', 'x')));
const location = checked((text) =>
  text.trim() ? faultOfNamespace(parseLocation(text).namespace) : 'This must not be empty.',
);
const dataset = checked((text) => {
  const parsed = parseName(text);
  return parsed ? faultOfNamespace(parsed.namespace) : "Write the namespace, a space and the dataset's name.";
});
const database = checked((text) => faultOfNamespace((parseName(text)?.namespace ?? text).replaceAll('*', 'x')));
const letterCase = z.enum(['lower', 'upper']);
const expression = checked((text) => {
  try {
    return void RE2JS.compile(text);
  } catch {
    return 'This is no regular expression that can be used. Check its brackets; lookarounds and back references are not supported.';
  }
});

const namePattern = z.strictObject({
  namespace: namespacePattern.describe('Only for these namespaces, such as postgres://*.').optional(),
  only: z.enum(['inputs', 'outputs']).describe('Only for what jobs read, or write.').optional(),
  pattern: expression.describe("A regular expression that the dataset's whole name must match."),
  message: name.describe('What to tell whoever breaks the rule.').optional(),
});

export const namingKeys = {
  datasetNamespace: namespace.describe(
    'One namespace in place of those of all datasets. They then join no other tool.',
  ),
  namespaceAliases: z
    .record(namespacePattern, namespace)
    .describe('A namespace as the jobs give it, and the one to use in its place.'),
  pathMappings: z
    .record(location, location)
    .describe('A folder as the jobs give it, and where it is: a path, file://host/path or s3://bucket/key.'),
  defaultSchemas: z
    .record(database, name)
    .describe('The schema of tables that are given none, by namespace, or by namespace, a space and database.'),
  nameCase: z.record(namespacePattern, letterCase).describe("The case of datasets' names, by namespace."),
  columnCase: z.record(namespacePattern, letterCase).describe("The case of columns' names, by namespace."),
  datasetAliases: z
    .record(dataset, dataset)
    .describe('One dataset, and the identity to use in its place. Each is a namespace, a space and a name.'),
  namePatterns: z.array(namePattern).describe("The team's own rules for the names of datasets."),
  environments: z
    .strictObject({
      production: z.array(name).describe('Context names or patterns, such as [Live, Prod*].').optional(),
      development: z.array(name).describe('Context names or patterns, such as [Default, Dev*].').optional(),
    })
    .describe('Which contexts are production and which development, where their names do not say.'),
};

/** Stated names that are valid and apply, but will hardly do what was meant. */
export function adviseOnNames(configuration: Configuration): { path: Path; message: string }[] {
  const { namespaceAliases = {}, pathMappings = {}, datasetAliases = {} } = configuration;
  const each = (
    key: string,
    entries: Record<string, string>,
    advise: (to: string) => string | undefined,
  ): { path: Path; message: string }[] =>
    Object.entries(entries).flatMap(([from, to]) => {
      const message = advise(to);
      return message ? [{ path: [key, from], message }] : [];
    });
  const circle = 'These aliases lead round in a circle, so none of them applies. Remove one.';
  return [
    ...each('namespaceAliases', namespaceAliases, (to) =>
      aliasChain(namespaceAliases, to) ? adviceOnNamespace(to) : circle,
    ),
    ...each('pathMappings', pathMappings, (to) => adviceOnNamespace(parseLocation(to).namespace)),
    ...each('datasetAliases', datasetAliases, (to) => adviceOnNamespace(parseName(to)?.namespace ?? '')),
  ];
}
