import * as z from 'zod';
import { dialects, type Dialect } from '../../sql/dialects';
import { namespace } from './naming-schema';

const name = z.string().min(1);

const binding = z.strictObject({
  files: name.describe('A file, a folder or a pattern such as db/old/*.sql, from the folder of this file.'),
  server: namespace.describe('They apply only to this server, such as postgres://dw:5432.').optional(),
  database: name.describe('They apply only to this database, whichever they name themselves.').optional(),
  dialect: z
    .enum(Object.keys(dialects) as Dialect[])
    .describe('Their dialect, where it is guessed wrongly.')
    .optional(),
  ignore: z.boolean().describe('They are not read.').optional(),
});

const procedure = z.strictObject({
  reads: z.array(name).describe('The tables that it reads, as its SQL would name them.').optional(),
  writes: z.array(name).describe('The tables that it writes.').optional(),
});

export const definitionKeys = {
  definitions: z
    .array(binding)
    .describe('What some files of SQL definitions apply to. The last entry that fits a file counts.'),
  procedures: z
    .record(name, procedure)
    .describe(
      'Procedures whose code is not at hand, by name or by a pattern such as log_*. With {}, it touches no data.',
    ),
};
