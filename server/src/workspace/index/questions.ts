/** All that an analysis can ask of the workspace. A question is plain data, so that it can be kept and asked again. */
import type { JobReference } from '../../components/host';
import { oncePerObject } from '../../model/collections';
import { digestOfData } from '../cache/digest';
import type { ProjectSet } from '../project-set';

/** Of a file, they give the name. Its text is a question of its own. `root` is the asking job's project. */
const QUESTIONS = {
  content: ({ sources }: ProjectSet, file: string) => sources.digestOf(file),
  context: ({ userChoice, settings }: ProjectSet, root: string, available: string[]) => {
    const { context = settings.configurationIn(root).context, isContextOptional } = userChoice();
    return !isContextOptional || available.some((name) => name.toLowerCase() === context?.toLowerCase())
      ? context
      : undefined;
  },
  joblet: ({ projects }: ProjectSet, root: string, label: string, version: string) =>
    projects.joblet(root, label, version)?.file,
  job: ({ jobs }: ProjectSet, root: string, reference: JobReference) => jobs.find(root, reference),
  group: ({ projects }: ProjectSet, root: string, id: string) => {
    const head = projects.contextGroup(root, id);
    return head && { name: head.label, file: head.file };
  },
  setting: ({ projects }: ProjectSet, root: string, name: string) => projects.details(root).implicitContext.get(name),
  contextFile: ({ contextFiles }: ProjectSet, root: string, path: string) => contextFiles.find(root, path),
  values: ({ settings }: ProjectSet, root: string, job: string, context: string) =>
    settings.manualValues(root, job, context),
  overrides: ({ settings }: ProjectSet, root: string, job: string) => settings.overrides(root, job),
  routine: ({ projects }: ProjectSet, root: string, name: string) => projects.routine(root, name)?.file,
  projectFile: ({ projects, sources }: ProjectSet, root: string, path: string) =>
    projects
      .reach(root)
      .map((each) => sources.find(each, path))
      .find(Boolean),
  routines: ({ settings }: ProjectSet, root: string) => settings.configurationIn(root).routines,
  secrets: ({ settings }: ProjectSet, root: string) => settings.configurationIn(root).secrets,
  naming: ({ settings }: ProjectSet, root: string, namespace: string) => settings.namingRules(root, namespace),
  procedure: ({ settings }: ProjectSet, root: string, names: string[]) => settings.describedProcedure(root, names),
  components: ({ settings }: ProjectSet, root: string) => settings.configurationIn(root).components,
  anyDefinitions: ({ definitions }: ProjectSet) => definitions.any(),
  definitions: ({ definitions }: ProjectSet, name: string) => definitions.named(name),
  // Their content, since parsing them only to compare an answer would take longer than all other questions together.
  studioConnections: ({ definitions, sources }: ProjectSet, table: string) =>
    definitions.studioFilesWith(table).map((file) => [file, sources.digestOf(file)]),
};

type Questions = typeof QUESTIONS;
type ArgumentsOf<Name extends keyof Questions> = Questions[Name] extends (
  all: ProjectSet,
  ...rest: infer Rest
) => unknown
  ? Rest
  : never;

export type Ask = <Name extends keyof Questions>(name: Name, ...rest: ArgumentsOf<Name>) => ReturnType<Questions[Name]>;

/** Adds each question to `asked`. The asker depends on its answer alone, so most edits concern few jobs. */
export function askerOf(projectSet: ProjectSet, asked: Set<string>): Ask {
  return (...question) => {
    const key = JSON.stringify(question);
    asked.add(key);
    return rememberedIn(projectSet).answerTo(key) as never;
  };
}

/** The files whose content was asked for. */
export function filesAmong(asked: string[]): string[] {
  return asked.flatMap((key) => (key.startsWith('["content"') ? (JSON.parse(key) as string[]).slice(1) : []));
}

/** Asks them all again, and gives what stands for their present answers. */
export function digestsOfAnswers(projectSet: ProjectSet, asked: string[]): string[] {
  return asked.map((key) => rememberedIn(projectSet).digestFor(key));
}

/** A second run needs only the digests. */
const rememberedIn = oncePerObject((projectSet: ProjectSet) => ({
  answerTo: projectSet.memos.derived((key) => answerAnew(projectSet, key)),
  digestFor: projectSet.memos.derived((key) => digestOfData(answerAnew(projectSet, key))),
}));

function answerAnew(projectSet: ProjectSet, key: string): unknown {
  const [name, ...rest] = JSON.parse(key) as [keyof Questions, ...unknown[]];
  return (QUESTIONS[name] as (all: ProjectSet, ...rest: unknown[]) => unknown)(projectSet, ...rest);
}
