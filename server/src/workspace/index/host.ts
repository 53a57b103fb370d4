import type { AnalysisHost, TextFile } from '../../components/host';
import type { JobIdentity } from '../../model/job-lineage';
import type { Item } from '../../talend/item';
import type { ProjectSet } from '../project-set';
import { matches } from '../settings/patterns';
import { secretRules } from '../settings/secrets';
import type { Ask } from './questions';

/** Everything that it gives comes through `ask`, or a kept analysis would miss a change. */
export function createHost(
  projectSet: ProjectSet,
  job: JobIdentity,
  ask: Ask,
  columnsOf: AnalysisHost['columnsOf'],
): AnalysisHost {
  const [{ sources }, root] = [projectSet, job.projectRoot];
  const itemIn = (file: string | undefined): Item | undefined =>
    file && ask('content', file) ? sources.parse(file).item : undefined;
  const textFile = (file: string | undefined): TextFile | undefined => {
    const text = file && ask('content', file) && sources.read(file).text;
    return file && text !== undefined ? { file, text } : undefined;
  };

  return {
    chosenContext: (available) => ask('context', root, available),
    joblet: (label, version) => {
      const item = itemIn(ask('joblet', root, label, version));
      return item?.kind === 'joblet' ? item : undefined;
    },
    findJob: (reference) => ask('job', root, reference),
    openJob: (child) => {
      const item = itemIn(child.file);
      return item?.kind === 'job' ? { item, host: createHost(projectSet, child, ask, columnsOf) } : undefined;
    },
    contextGroup: (id) => {
      const head = ask('group', root, id);
      const group = head && ask('content', head.file) ? projectSet.contextGroupIn(head.file) : undefined;
      return head && group && { name: head.name, group };
    },
    projectSetting: (name) => ask('setting', root, name),
    contextFile: (path) => textFile(ask('contextFile', root, path)),
    manualValues: (name, context) => ask('values', root, name, context),
    overrides: (name) => ask('overrides', root, name),
    routine: (name) => textFile(ask('routine', root, name)),
    projectFile: (path) => textFile(ask('projectFile', root, path)),
    describedRoutine: lookUpIn(() => ask('routines', root)),
    secrets: () => secretRules(ask('secrets', root)),
    namingRules: (namespace) => ask('naming', root, namespace),
    hasDefinitions: () => ask('anyDefinitions'),
    definitions: (name) => ask('definitions', name),
    studioTables: (name) => (ask('studioConnections', name).length > 0 ? projectSet.definitions.inStudio(name) : []),
    describedProcedure: (names) => ask('procedure', root, names),
    describedComponent: lookUpIn(() => ask('components', root)),
    columnsOf,
  };
}

/** For a part of the configuration whose keys are names or patterns. It is asked for once, when it is first needed. */
function lookUpIn<T>(table: () => Record<string, T> | undefined): (name: string) => T | undefined {
  let entries: [string, T][] | undefined;
  return (name) => {
    entries ??= Object.entries(table() ?? {});
    return (entries.find(([key]) => key === name) ?? entries.find(([key]) => matches(key, name)))?.[1];
  };
}
