import * as z from 'zod';

const name = z.string().min(1);
const flag = (description: string): z.ZodBoolean => z.boolean().describe(description);

const EVENT_KINDS = ['run', 'job', 'dataset'] as const;

/** The rest are needed by some consumer, or have a switch of their own. */
const OPTIONAL_FACETS = [
  'datasetType',
  'documentation',
  'extractionError',
  'lifecycleStateChange',
  'sourceCode',
  'sourceCodeLocation',
  'sql',
  'symlinks',
  'tags',
  'talend_location',
  'talend_lineage',
] as const;

export const eventsSchema = z
  .strictObject({
    kinds: z.array(z.enum(EVENT_KINDS)).min(1).describe('RunEvents, JobEvents or DatasetEvents. [run] by default.'),
    per: z
      .enum(['job', 'output'])
      .describe('output: an event for each dataset written, for consumers that link every input to every output.'),
    nest: flag('Nest each job under the job that calls it.'),
    columnLineage: flag('False leaves column lineage out.'),
    ownership: flag("True names each job's author, usually by e-mail address, as its owner."),
    omitFacets: z
      .array(z.enum(OPTIONAL_FACETS))
      .describe('Facets to leave out. Without sourceCode, edges carry no expressions either.'),
  })
  .partial()
  .describe('The OpenLineage events that are exported and emitted.');

const tagRule = z
  .strictObject({
    job: name.describe("A job's name, or a pattern such as Load*. Case is ignored.").optional(),
    folder: name.describe('A folder as Studio shows it, or a pattern. Its subfolders count too.').optional(),
    dataset: name.describe("A dataset's name, its last parts or a pattern.").optional(),
    tags: z.array(name).min(1).describe('Each is key:value or a bare word, such as [domain:sales, gold].'),
  })
  .refine(
    ({ job, folder, dataset }) => dataset === undefined || (job ?? folder) === undefined,
    'An entry tags jobs (by job or folder) or datasets, not both.',
  );

export const tagsSchema = z.array(tagRule).describe('Tags on jobs and datasets. With no pattern, on every job.');

export const tagFormatSchema = z
  .strictObject({
    separator: name.describe('What stands between a key and its value. A colon by default.'),
    defaultKey: name.describe('The key of a tag that has none. source_tags by default.'),
    split: flag('False makes each whole tag a value under the default key.'),
  })
  .partial()
  .describe('How a tag becomes a key and a value.');
