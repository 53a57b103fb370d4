import { findTag, findTags } from './properties';

/** The child jobs and joblets that a job uses, found without parsing it. */
export interface ItemUses {
  children: { id?: string; project?: string; label?: string; version: string }[];
  /** The components whose type is the label of a joblet. */
  components: { type: string; version: string }[];
}

export type ItemKind = 'job' | 'joblet' | 'context-group' | 'other';

const KIND_BY_ROOT: Record<string, ItemKind> = {
  ProcessType: 'job',
  JobletProcess: 'joblet',
  ContextType: 'context-group',
};

/**
 * Tells what an item is from its text. `other` is another of Talend's items, such as a routine. Undefined means that
 * the file is not Talend's.
 */
export function sniffKind(text: string): ItemKind | undefined {
  const root = /<(?:[\w.-]+:)?(ProcessType|JobletProcess|ContextType)[\s>]/.exec(text)?.[1];
  if (root) return KIND_BY_ROOT[root];
  return /<Talend\w+:|<[\w:]*(?:Connection|TestContainer)\s|^\s*package\s+routines\b/m.test(text) ? 'other' : undefined;
}

/** Deactivated components do not count. Without `isJoblet`, only child jobs are looked for. */
export function scanUses(text: string, isJoblet?: (type: string) => boolean): ItemUses {
  const uses: ItemUses = { children: [], components: [] };
  if (!isJoblet && !/["']PROCESS[:"']/.test(text)) return uses;
  for (const node of nodesIn(text)) {
    const type = findTag('', node, /<(node)\s/)?.value('componentName') ?? '';
    const usesJoblet = isJoblet?.(type) ?? false;
    if (!usesJoblet && !/["']PROCESS[:"']/.test(node)) continue;
    const tags = findTags('', node.split('</node>', 1)[0] ?? '', /<(elementParameter)\s/g);
    const settings = new Map(tags.map((tag) => [tag.value('name'), tag]));
    const setting = (name: string): string => settings.get(name)?.value('value') ?? '';
    if (setting('ACTIVATE') === 'false') continue;
    if (usesJoblet) uses.components.push({ type, version: setting('PROCESS_TYPE_VERSION') || 'Latest' });
    else uses.children.push(...childrenNamedBy(setting));
  }
  return uses;
}

/** Cuts the text at each `<node`, so that a piece holds one component. */
function nodesIn(text: string): string[] {
  const starts = [...text.matchAll(/<node\s/g)].map(({ index }) => index);
  return starts.map((start, at) => text.slice(start, starts[at + 1]));
}

/** The jobs that a tRunJob with these settings names. A dynamic job lists several ids and labels. */
export function childrenNamedBy(setting: (name: string) => string): ItemUses['children'] {
  const list = (name: string): string[] =>
    setting(name)
      .split(';')
      .map((each) => each.trim())
      .filter(Boolean);
  const [ids, labels] = [list('PROCESS:PROCESS_TYPE_PROCESS'), list('PROCESS')];
  const version = (setting('USE_DYNAMIC_JOB') !== 'true' && setting('PROCESS:PROCESS_TYPE_VERSION')) || 'Latest';
  return Array.from({ length: Math.max(ids.length, labels.length) }, (_, index) => {
    const [id, project] = (ids[index] ?? '').split(':').reverse();
    return { id: id || undefined, project, label: labels[index]?.split(':').at(-1), version };
  });
}
