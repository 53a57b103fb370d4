import { groupsOf } from '../model/collections';
import type { ComponentLineage } from '../model/job-lineage';
import type { Workspace } from '../workspace/workspace';

/** The components' XML, with each file read once. It may hold secrets: search it for names, and never show it. */
export function textOfComponents(workspace: Workspace, components: ComponentLineage[]): string {
  const texts = groupsOf(components, ({ extent }) => extent.file).flatMap((inFile) => {
    const text = workspace.textOf(inFile[0].extent.file) ?? '';
    return inFile.map(({ extent }) => text.slice(extent.start, extent.end));
  });
  return texts.join(' ');
}
