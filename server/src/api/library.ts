/** What `require('talend-lineage')` gives. It is a promise to other programs, so it stays small. */
import { identityOf, type Identity } from '../model/dataset';
import type { AnyEvent } from '../model/event';
import type { InputDataset, JobLineage } from '../model/job-lineage';
import type { Finding } from '../model/problem';
import type { EventRequest, JobSelection } from '../model/requests';
import type { TraceAnswer, TraceQuestion } from '../model/trace';
import { LineageService } from './service';

export { Refusal } from '../model/refusal';
export type { AnyEvent, EventRequest, Finding, Identity, JobSelection, TraceAnswer, TraceQuestion };

export interface LineageOptions {
  /** The Talend context to use in place of each job's default. */
  context?: string;
  /** In place of talend-lineage.yaml. */
  configFile?: string;
  /** More folders in which to look for context files. */
  contextFolders?: string[];
  /** More files and folders of SQL definitions. */
  definitions?: string[];
}

export interface Job extends Identity {
  file: string;
  inputs: Identity[];
  outputs: Identity[];
}

/** A question that has no answer, such as one about a dataset that no job uses, rejects with a `Refusal`. */
export interface Lineage {
  jobs(selection?: JobSelection): Promise<Job[]>;
  /** As `trace --format json` prints it. */
  trace(question: TraceQuestion): Promise<TraceAnswer>;
  /** As `check --format json` prints them. A file that could not be read is among them. */
  problems(): Promise<Finding[]>;
  /** OpenLineage events, in the order in which to send them. */
  events(request?: EventRequest): Promise<AnyEvent[]>;
}

/** Each path is a project, a folder of projects, a Studio export .zip or one .item. The first question reads them. */
export function openLineage(paths: string[], options: LineageOptions = {}): Lineage {
  const { context, configFile, contextFolders, definitions } = options;
  const service = new LineageService({ roots: paths, context, configFile, contextFolders, definitions });
  const named = ({ dataset }: InputDataset): Identity => identityOf(dataset);
  const summaryOf = async ({ job, inputs, outputs }: JobLineage): Promise<Job> => {
    const file = await service.pathOf(job.file);
    return { ...identityOf(job), file, inputs: inputs.map(named), outputs: outputs.map(named) };
  };
  return {
    jobs: async (selection) => Promise.all((await service.jobs(selection)).map(summaryOf)),
    trace: (question) => service.trace(question),
    problems: async () => (await service.check()).findings,
    events: async (request) => [...(await service.events(request)).units()].flat(),
  };
}
