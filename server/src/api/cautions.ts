import { concerning } from '../checks/problems';
import { groupBy } from '../model/collections';
import { isWithin } from '../model/paths';
import { describeLocation } from '../model/place';
import type { ProblemCode } from '../model/problem';
import type { EmitOutline, JobSelection } from '../model/requests';
import { count, listed } from '../model/text';
import { describeContext } from '../model/wording';
import { unreadJobs } from '../views/unread-jobs';
import { normalisePath } from '../workspace/files/disk';
import { isArchiveName } from '../workspace/files/folder-names';
import { liesIn, type SelectedJobs } from './selection';

const NAME_PROBLEMS: ProblemCode[] = [
  'empty-context-variable',
  'undefined-context-variable',
  'unresolved-name',
  'missing-host',
  'missing-database',
  'missing-schema',
  'missing-name',
  'missing-connection',
  'unstorable-name',
  'undrawable-name',
];
const LISTED = 5;

/** What a user should know before these jobs go to a catalog, which forgets no name. */
export function outlineOf(analysis: SelectedJobs, selection: JobSelection): EmitOutline {
  const { workspace, jobs, locate } = analysis;
  const byContext = groupBy(jobs, (lineage) => describeContext(lineage) || 'Default');
  const contexts = [...byContext].map(([name, { length }]) =>
    byContext.size > 1 ? `${name} (${count(length, 'job')})` : name,
  );
  const problems = concerning(jobs, workspace.problems()).filter(({ code }) => NAME_PROBLEMS.includes(code));
  const namespaces = jobs.flatMap(({ inputs, outputs }) =>
    [...inputs, ...outputs].map(({ dataset }) => dataset.namespace),
  );
  const unresolved = [...new Set(namespaces)].filter((each) => /(?:^|\/\/)unresolved\./.test(each));
  const brokenNames = problems.map(({ place, message }) => `${message} (${describeLocation(locate(place))})`);
  if (unresolved.length > 0) {
    brokenNames.unshift(
      `${listed(unresolved, LISTED)} would stay in the catalog for good, in place of a server that is not known. Supply the host, or an alias under namespaceAliases.`,
    );
  }
  return { context: listed(contexts, LISTED), brokenNames, partial: whyPartial(analysis, selection) };
}

function whyPartial({ workspace, jobs }: SelectedJobs, { job, folder, tag, paths }: JobSelection): string | undefined {
  if (job ?? folder ?? tag) return 'only some jobs are chosen';
  const unread = unreadJobs(workspace);
  const isMissing = workspace.problems().some(({ code }) => code === 'missing-item');
  if (isMissing || unread.jobs.length + unread.otherFiles.length > 0) return 'a file could not be read';
  const roots = workspace.options.roots.map((root) => normalisePath(root));
  for (const root of new Set(jobs.map(({ job }) => workspace.pathOf(job.projectRoot)))) {
    if (root.split('/').some(isArchiveName)) return 'an export archive may hold only a part of its project';
    if (!roots.some((each) => isWithin(root, each)) || !liesIn(root, paths))
      return 'only a part of the project is read';
  }
  return undefined;
}
