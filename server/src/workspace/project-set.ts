import { sameData } from '../model/same-data';
import { Cache } from './cache/cache';
import { FileFacts } from './cache/file-facts';
import { Definitions } from './definitions';
import type { Scope } from './files/scope';
import { Sources } from './files/sources';
import { Memos } from './memo';
import { ContextFiles } from './projects/context-files';
import { Jobs } from './projects/jobs';
import { Projects } from './projects/projects';
import { Settings } from './settings/settings';
import type { WorkspaceOptions } from './workspace';

type ContextChoice = Pick<WorkspaceOptions, 'context' | 'isContextOptional'>;

/** Everything that is known of the workspace without analysing a job. */
export class ProjectSet {
  readonly memos = new Memos();
  readonly cache: Cache;
  readonly facts: FileFacts;
  readonly sources: Sources;
  readonly settings: Settings;
  readonly projects: Projects;
  readonly jobs: Jobs;
  readonly contextFiles: ContextFiles;
  readonly definitions: Definitions;
  /** The context that the user chose, which outranks the configuration's. */
  readonly userChoice = this.memos.input(() => this.choice);
  private choice: ContextChoice;
  /** Many jobs use one group, and unlike a job it may be kept. */
  readonly contextGroupIn = this.memos.derived((file) => {
    const { item } = this.sources.parse(file);
    return item?.kind === 'context-group' ? item : undefined;
  });

  constructor(scope: Scope, options: WorkspaceOptions) {
    this.choice = choiceIn(options);
    this.cache = new Cache(options.cacheFolder);
    this.facts = new FileFacts(this.cache);
    this.sources = new Sources(this.memos, scope, this.facts);
    this.settings = new Settings(this.memos, this.sources);
    this.projects = new Projects(this.memos, this.sources);
    this.jobs = new Jobs(this.memos, this.sources, this.projects, this.settings);
    this.definitions = new Definitions(this.memos, this.sources, this.settings, this.cache);
    this.contextFiles = new ContextFiles(this.memos, this.sources, this.projects);
  }

  setUserChoice(options: WorkspaceOptions): void {
    if (sameData(choiceIn(options), this.choice)) return;
    this.choice = choiceIn(options);
    this.memos.advance();
  }
}

function choiceIn({ context, isContextOptional }: WorkspaceOptions): ContextChoice {
  return { context: context || undefined, isContextOptional };
}
