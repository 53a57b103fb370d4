import { writeKit, type KitResult } from '../kit/kit';
import { buildSidecars } from '../kit/sidecar';
import { openWorkspace } from '../workspace/open';
import type { Workspace, WorkspaceOptions } from '../workspace/workspace';

/** From the files as they are saved, which is what Studio builds, and whatever context the editor shows. */
export async function writeWorkspaceKit(options: WorkspaceOptions, folder: string): Promise<KitResult> {
  const workspace = await openWorkspace({ ...options, context: undefined });
  const switchTo = async (context?: string): Promise<Workspace> => {
    workspace.setOptions({ ...options, context });
    await workspace.index();
    return workspace;
  };
  try {
    await workspace.index();
    return await writeKit(folder, await buildSidecars(workspace, workspace.jobs(), switchTo));
  } finally {
    await workspace.close();
  }
}
