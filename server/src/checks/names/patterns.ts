import { LRUCache } from 'lru-cache';
import { RE2JS } from 're2js';
import { matchesNamespace } from '../../workspace/settings/naming-rules';
import type { Configuration } from '../../workspace/settings/schema';
import type { Settings } from '../../workspace/settings/settings';
import { relatedUses, type DatasetUse, type NameCheck } from './name-check';

/** The team's own rules, once for each dataset. A name with a hole in it has its own problem. */
export const namePatterns: NameCheck = {
  groupsOf: (use, settings) => (brokenBy(use, settings).length > 0 ? [use.dataset.key] : []),
  judge(uses, cause, settings) {
    const first = uses.find(({ isWritten }) => isWritten) ?? uses[0];
    const broken = brokenBy(first, settings).map(({ pattern, message }) => message ?? `It must match ${pattern}`);
    const message = `${first.dataset.name} breaks a naming rule. ${broken.join(' ')}`;
    const related = relatedUses(uses.filter((use) => use !== first));
    return [{ code: 'name-pattern', message, place: first.spelling.place, cause, related }];
  },
};

/** RE2 takes linear time, so no repository's pattern can hang the editor. */
const compiled = new LRUCache<string, RE2JS>({ max: 200, memoMethod: (pattern) => RE2JS.compile(pattern) });

function brokenBy(
  { dataset, lineage, isWritten }: DatasetUse,
  settings: Settings,
): NonNullable<Configuration['namePatterns']> {
  const { namePatterns: rules = [] } = settings.configurationIn(lineage.job.projectRoot);
  if (rules.length === 0 || /^unresolved\/|\*|\bcontext\.\w/.test(dataset.name)) return [];
  return rules.filter(
    ({ namespace = '*', only, pattern }) =>
      only !== (isWritten ? 'inputs' : 'outputs') &&
      matchesNamespace(namespace, dataset.spelling?.overridden ?? dataset.namespace) &&
      !compiled.memo(pattern).matches(dataset.name),
  );
}
