import type { AnalysisHost, TextFile } from '../../components/host';
import type { JobIdentity } from '../../model/job-lineage';
import type { ProjectSet } from '../project-set';
import { matches } from '../settings/patterns';
import { secretRules } from '../settings/secrets';

/**
 * Each question is remembered with its answer, so a job depends on that answer alone: an edit to the configuration or
 * a new file concerns only the jobs for which an answer changes.
 */
export function createHost(
  projectSet: ProjectSet,
  job: JobIdentity,
  columnsOf: AnalysisHost['columnsOf'],
): AnalysisHost {
  return {
    ...projectHost(projectSet, job.projectRoot),
    openJob: (child) => {
      const { item } = projectSet.sources.parse(child.file);
      return item?.kind === 'job' ? { item, host: createHost(projectSet, child, columnsOf) } : undefined;
    },
    columnsOf,
  };
}

/** Remembered questions outlive the analysis that asked them, so nothing of that analysis is in scope here. */
function projectHost(projectSet: ProjectSet, root: string): Omit<AnalysisHost, 'openJob' | 'columnsOf'> {
  const { sources, settings, projects, jobs, contextFiles, definitions } = projectSet;
  const ask = <T>(question: unknown[], answer: () => T): T => projectSet.ask(JSON.stringify([root, question]), answer);
  const textFile = (file: string | undefined): TextFile | undefined => {
    const text = file && sources.read(file).text;
    return file && text !== undefined ? { file, text } : undefined;
  };

  return {
    chosenContext: () => ask(['context'], () => projectSet.userContext() ?? settings.configurationIn(root).context),
    joblet: (label, version) => {
      const file = ask(['joblet', label, version], () => projects.joblet(root, label, version)?.file);
      const item = file ? sources.parse(file).item : undefined;
      return item?.kind === 'joblet' ? item : undefined;
    },
    findJob: (reference) => ask(['job', reference], () => jobs.find(root, reference)),
    contextGroup: (id) =>
      ask(['group', id], () => {
        const head = projects.contextGroup(root, id);
        const group = head && sources.parse(head.file).item;
        return head && group?.kind === 'context-group' ? { name: head.label, group } : undefined;
      }),
    projectSetting: (name) => ask(['setting', name], () => projects.details(root).implicitContext.get(name)),
    contextFile: (path) => textFile(ask(['context file', path], () => contextFiles.find(root, path))),
    manualValues: (name, context) => ask(['values', name, context], () => settings.manualValues(root, name, context)),
    overrides: (name) => ask(['overrides', name], () => settings.overrides(root, name)),
    routine: (name) => textFile(ask(['routine', name], () => projects.routine(root, name)?.file)),
    projectFile: (path) =>
      textFile(
        ask(['file', path], () =>
          projects
            .reach(root)
            .map((each) => sources.find(each, path))
            .find(Boolean),
        ),
      ),
    describedRoutine: (method) => {
      const all = Object.entries(ask(['routines'], () => settings.configurationIn(root).routines) ?? {});
      return (all.find(([key]) => key === method) ?? all.find(([key]) => matches(key, method)))?.[1];
    },
    secrets: () => secretRules(ask(['secrets'], () => settings.configurationIn(root).secrets)),
    namingRules: (namespace) => ask(['naming', namespace], () => settings.namingRules(root, namespace)),
    hasDefinitions: () => definitions.any(),
    definitions: (name) => definitions.named(name),
    studioTables: (name) => definitions.inStudio(name),
    describedProcedure: (names) => ask(['procedure', names], () => settings.describedProcedure(root, names)),
    describedComponent: (type) => ask(['component', type], () => settings.describedComponent(root, type)),
  };
}
