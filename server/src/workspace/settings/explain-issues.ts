import { distance } from 'fastest-levenshtein';
import type { z } from 'zod';
import { configurationJsonSchema, configurationSchema } from './schema';

export type Path = PropertyKey[];

export interface Fault {
  path: Path;
  /** The key is wrong, not its value. */
  isKey: boolean;
  /** It never quotes the file, where a secret may stand in the wrong place. */
  message: string;
  /** What must be left out for the rest to be valid and to mean what was meant. */
  discard: Path;
}

export type JsonSchema = z.core.JSONSchema.BaseSchema;

const TYPE_NAMES: Record<string, string> = {
  string: 'text; put it in quotes',
  object: 'keys with values, such as "key: value"',
  record: 'keys with values, such as "key: value"',
  array: 'a list',
  boolean: 'true or false',
};

/** Checks the configuration's data against its schema, and says what is wrong in users' words. */
export function explainIssues(data: unknown): Fault[] {
  const issues = configurationSchema.safeParse(data, { reportInput: true }).error?.issues ?? [];
  return issues.flatMap((issue) => explain(issue, []));
}

function explain(issue: z.core.$ZodIssue, prefix: Path): Fault[] {
  const path = [...prefix, ...issue.path];
  const fault = (message: string, at = path, isKey = false): Fault => {
    return { path: at, isKey, message, discard: toDiscard(at) };
  };
  const unknownKey = (at: Path): Fault => {
    const keys = keysOf(schemasAt(at.slice(0, -1)));
    const advice = keys.length > 0 ? suggest(at.at(-1), keys) : 'Write "name: value".';
    return fault(`This key is not known. ${advice}`, at, true);
  };
  switch (issue.code) {
    case 'invalid_union': {
      const isOtherShape = (each: z.core.$ZodIssue): boolean => each.code === 'invalid_type' && each.path.length === 0;
      const meant = issue.errors.find((branch) => !branch.some(isOtherShape));
      return meant ? meant.flatMap((each) => explain(each, path)) : [fault(issue.message)];
    }
    case 'unrecognized_keys':
      return issue.keys.map((key) => unknownKey([...path, key]));
    case 'invalid_key': {
      const own = issue.issues.find(({ code }) => code === 'custom');
      return [own ? fault(own.message, path, true) : unknownKey(path)];
    }
    case 'too_small':
      return [fault('This must not be empty.')];
    case 'invalid_value':
    case 'invalid_type':
      if (issue.input === undefined) return [fault(`The key "${String(path.at(-1))}" is missing here.`)];
      if (issue.input === null && issue.code === 'invalid_type' && issue.expected === 'string')
        return [fault('This has no value.')];
      if (issue.code === 'invalid_type') return [fault(`Expected ${TYPE_NAMES[issue.expected] ?? issue.expected}.`)];
      return [fault(`This value is not known. ${suggest(issue.input, issue.values.map(String))}`)];
    default:
      return [fault(issue.message)];
  }
}

/** An entry with a wrong field goes whole: without a misspelt `context`, its values would apply in every context. */
export function toDiscard(path: Path): Path {
  // These hold switches that do not depend on each other.
  if (path[0] === 'events' || path[0] === 'tagFormat') return path;
  const isField = path.length > 1 && schemasAt(path.slice(0, -1)).some((schema) => schema.properties);
  return isField ? path.slice(0, -1) : path;
}

function suggest(typed: unknown, valid: string[]): string {
  const away = (name: string): number => distance(String(typed).toLowerCase().slice(0, 100), name.toLowerCase());
  const [nearest = ''] = valid.toSorted((a, b) => away(a) - away(b));
  const isNear = away(nearest) <= Math.max(2, nearest.length * 0.6);
  return isNear || valid.length > 24 ? `Did you mean "${nearest}"?` : `Use one of: ${valid.join(', ')}.`;
}

export function keysOf(schemas: JsonSchema[]): string[] {
  return schemas.flatMap(({ properties = {}, propertyNames }) => [
    ...Object.keys(properties),
    ...(typeof propertyNames === 'object' ? (propertyNames.enum ?? []).map(String) : []),
  ]);
}

let jsonSchema: JsonSchema | undefined;

/** Several, where a union allows several shapes. */
export function schemasAt(path: Path): JsonSchema[] {
  const expand = (schema: unknown): JsonSchema[] =>
    typeof schema === 'object' && schema
      ? ((schema as JsonSchema).anyOf?.flatMap(expand) ?? [schema as JsonSchema])
      : [];
  const descend = (schema: JsonSchema, step: PropertyKey): unknown =>
    typeof step === 'number' ? schema.items : (schema.properties?.[String(step)] ?? schema.additionalProperties);
  return path.reduce<JsonSchema[]>(
    (schemas, step) => schemas.flatMap((schema) => expand(descend(schema, step))),
    [(jsonSchema ??= configurationJsonSchema())],
  );
}
