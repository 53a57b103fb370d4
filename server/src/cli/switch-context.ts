import type { OpenIn } from '../kit/sidecar';
import type { Workspace } from '../workspace/workspace';
import { sharedOptions, type AnalysisFlags } from './analyse';
import { absolutePath } from './location';
import { progress } from './output';

/** Turns the workspace itself to another context. Only the jobs that this changes are analysed again. */
export function switchingContext(workspace: Workspace, paths: string[], flags: AnalysisFlags): OpenIn {
  return async (context) => {
    workspace.setOptions({ roots: [...new Set(paths.map(absolutePath))], ...sharedOptions(flags), context });
    await workspace.index(progress(`Analysing jobs in ${context}`));
    return workspace;
  };
}
