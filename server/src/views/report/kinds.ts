import { toMarkdown } from '../document/markdown';
import { findNodes } from '../graph/find';
import { writeMigration } from '../migration/migration';
import { writePrivacy } from '../privacy/privacy';
import { writeSpec } from '../spec/spec';
import type { ReportScope } from './scope';

/** The kinds of report beside the mapping. */
export const DOCUMENTS = { spec: writeSpec, privacy: writePrivacy, migration: writeMigration };

export async function markdownOf(scope: ReportScope, kind: keyof typeof DOCUMENTS, target?: string): Promise<string> {
  const targets = target === undefined ? undefined : findNodes(scope.index, target, undefined, { allNamesakes: true });
  const written = await (targets
    ? writeSpec(scope, new Set(targets.map(({ dataset }) => dataset)))
    : DOCUMENTS[kind](scope));
  return toMarkdown({ ...written, facts: [written.summary] });
}
