import path from 'node:path';
import { writeKit } from '../kit/kit';
import { buildSidecars } from '../kit/sidecar';
import { messageOf } from '../model/text';
import { analyse, type AnalysisFlags } from './analyse';
import { tellFileProblems } from './findings';
import { counted, EXIT, tell, type ExitCode } from './output';
import { switchingContext } from './switch-context';

export interface KitFlags extends AnalysisFlags {
  out: string;
}

export async function runKit(paths: string[], flags: KitFlags): Promise<ExitCode> {
  const { workspace, jobs } = await analyse(paths, flags);
  const hasUnreadFiles = tellFileProblems(workspace);
  if (jobs.length === 0) throw new Error('No job could be read.');

  const sidecars = await buildSidecars(workspace, jobs, switchingContext(workspace, paths, flags));
  const { archive, sidecarCount, warnings } = await writeKit(flags.out, sidecars).catch((error: unknown) => {
    throw new Error(`Could not write to the folder "${flags.out}": ${messageOf(error)}`);
  });
  for (const warning of warnings) tell(`warning: ${warning}`);
  tell(`Wrote ${archive}, to import in Studio with "Import items".`);
  tell(`Wrote ${counted(sidecarCount, 'sidecar')} to ${path.join(flags.out, 'sidecars')}, to deploy with the jobs.`);
  return hasUnreadFiles ? EXIT.failures : EXIT.done;
}
