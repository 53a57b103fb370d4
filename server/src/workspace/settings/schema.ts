import * as z from 'zod';
import { builtInHandler } from '../../components/registry';
import { DEFAULT_SEVERITY, type ProblemCode } from '../../model/problem';
import { definitionKeys } from './definition-schema';
import { eventsSchema, tagFormatSchema, tagsSchema } from './event-schema';
import { namespace, namingKeys } from './naming-schema';
import { routinesSchema } from './routine-schema';
import { secretsSchema } from './secrets';

const name = z.string().min(1);
const setting = (description: string): z.ZodOptional<z.ZodString> => name.describe(description).optional();

const values = z
  .record(
    z.string().regex(/^(?:context\.)?[^\s=.:]+$/),
    z.union([z.string(), z.number(), z.boolean(), z.null()], 'Expected one value, such as a host name.'),
  )
  .describe('Values by the name of the context variable.');

const scopedValues = z.strictObject({
  context: name.describe('Only in this context. Case is ignored.').optional(),
  job: name.describe('Only for the jobs whose name matches this pattern, such as Load_*.').optional(),
  values,
});

const component = z
  .strictObject({
    copyOf: name
      .refine((type) => builtInHandler(type) !== undefined, 'Expected a supported component, such as tMysqlOutput.')
      .describe('The stock component that it is a renamed copy of, with the same settings.')
      .optional(),
    role: z
      .enum(['reader', 'writer', 'pass-through', 'none'])
      .describe('What it does with rows. none: it touches no data.')
      .optional(),
    file: setting("The setting that holds a local file's path."),
    table: setting("The setting that holds a table's name."),
    query: setting('The setting that holds a query.'),
    connection: setting('The setting that names a connection component. CONNECTION by default.'),
    namespace: namespace.describe('For any other store: the OpenLineage namespace itself.').optional(),
    name: setting("For any other store: the setting that holds the dataset's name."),
  })
  .refine(({ role, copyOf }) => (role === undefined) !== (copyOf === undefined), 'Give either role or copyOf.')
  .refine(
    ({ role, file, table, query, namespace, name }) =>
      !role ||
      role === 'none' ||
      role === 'pass-through' ||
      (file ?? table ?? query ?? (namespace && name)) !== undefined,
    'A reader or writer needs file, table, query, or namespace and name.',
  );

const columnTagRule = z.strictObject({
  dataset: name.describe("A dataset's name, its last parts or a pattern. Every dataset by default.").optional(),
  column: name.describe("A column's name, or a pattern such as *_email. Case is ignored."),
  tags: z.array(name).min(1).describe('Such as [pii].'),
});

/** A new key needs only an entry here: errors, completion and `Configuration` follow from it. */
export const configurationSchema = z
  .strictObject({
    context: name.describe('The context in which jobs are resolved. A job that lacks it uses its default.'),
    jobNamespace: namespace.describe('The OpenLineage namespace of the jobs. talend://<project> by default.'),
    contextValues: z
      .union([values, z.array(scopedValues)], 'Expected variables with their values, or a list of entries with values.')
      .describe('Values of context variables, which replace those from any other source. Later entries win.'),
    components: z
      .record(name, component)
      .describe("The project's own components, by type or by a pattern such as iLog*."),
    routines: routinesSchema,
    ...definitionKeys,
    ...namingKeys,
    columnTags: z.array(columnTagRule).describe('Tags on columns, which "trace --tag" follows downstream.'),
    secrets: secretsSchema,
    events: eventsSchema,
    tags: tagsSchema,
    tagFormat: tagFormatSchema,
    rules: z
      .partialRecord(
        z.enum(Object.keys(DEFAULT_SEVERITY) as ProblemCode[]),
        z.enum(['error', 'warning', 'information', 'off']),
      )
      .describe('The severity of problems, by code.'),
  })
  .partial()
  .meta({ title: 'talend-lineage.yaml', description: 'What a team shares about the lineage of its Talend projects.' });

export type Configuration = z.infer<typeof configurationSchema>;

/** What `schemas/talend-lineage.schema.json` holds. */
export function configurationJsonSchema(): z.core.JSONSchema.BaseSchema {
  return z.toJSONSchema(configurationSchema, { target: 'draft-7' });
}
