import * as z from 'zod';
import type { SecretRules } from '../../components/host';
import { matches } from './patterns';

export const secretsSchema = z
  .strictObject({
    variables: z
      .array(z.string().min(1))
      .describe('More variables whose values are never shown, by name or by a pattern such as vault_*.'),
    blankLiterals: z.boolean().describe('Blank every string literal and comment in expressions, queries and messages.'),
  })
  .partial()
  .describe('What to hide, besides the passwords and keys that are known by their names and places.');

export function secretRules({
  variables = [],
  blankLiterals = false,
}: z.infer<typeof secretsSchema> = {}): SecretRules {
  const patterns = variables.map((pattern) => pattern.replace(/^context\./, ''));
  return { isSecretVariable: (name) => patterns.some((pattern) => matches(pattern, name)), blankLiterals };
}
