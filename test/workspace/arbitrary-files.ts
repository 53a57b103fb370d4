import fc from 'fast-check';
import type { Workspace } from '../../server/src/workspace/workspace';
import { job } from '../support/job-builder';
import { copying, item, projectXml, running, type Files } from './support';

const name = fc.constantFrom('A', 'B', 'C', 'D');
const project = fc.constantFrom('P', 'P', 'P', 'Q', 'P/out/items/p');
export const dir = fc.constantFrom('/x', '/y', '');
export const stem = fc
  .tuple(project, fc.constantFrom('process', 'process', 'process/sub'), name, fc.constantFrom('0.1', '0.1', '0.2'))
  .map(([root, folder, label, version]) => `${root}/${folder}/${label}_${version}`);

const IMPLICIT_LOAD = {
  IMPLICIT_TCONTEXTLOAD: true,
  FROM_FILE_FLAG_IMPLICIT_CONTEXT: true,
  IMPLICIT_TCONTEXTLOAD_FILE: '"/opt/conf/job.ini"',
  FIELDSEPARATOR: '"="',
};
export const DATABASE = { HOST: '"db"', DBNAME: '"shop"' };

export const jobText = fc
  .record({
    dir,
    children: fc.uniqueArray(name, { maxLength: 2 }),
    extra: fc.constantFrom('none', 'joblet', 'load', 'create', 'insert', 'cut'),
  })
  .map(({ dir, children, extra }) => {
    const builder = running(children, copying(dir));
    if (extra === 'joblet') builder.node('Runner_1', { FAMILY: 'Joblets' });
    if (extra === 'load') builder.settings(IMPLICIT_LOAD);
    if (extra === 'create')
      builder.node('tMysqlRow_1', { ...DATABASE, QUERY: `"create table t (a${dir.slice(1)} int)"` });
    if (extra === 'insert') builder.node('tMysqlRow_1', { ...DATABASE, QUERY: '"insert into u select * from t"' });
    return extra === 'cut' ? builder.xml().slice(0, 500) : builder.xml();
  });

export const jobFiles = fc
  .tuple(stem, jobText, fc.nat(7))
  .map(([at, text, luck]) => item(at, text, { deleted: luck === 7 }));
export const otherFiles = fc.tuple(project, dir, name).chain(([root, value, label]) =>
  fc.constantFrom<Files>(
    item(`${root}/joblets/Runner_0.1`, running([label], job()).jobletXml()),
    { [`${root}/talend.project`]: projectXml(value ? 'P' : 'Q', '<referencedProject href="../Q/talend.project"/>') },
    { [`${root}/conf/job.ini`]: `dir=${value}/file` },
    { 'context/job.ini': `dir=${value}/shared` },
    { 'contextReplacement.txt': `[${label}/Default]\ndir=${value}/manual` },
    {
      'talend-lineage.yaml': value
        ? `contextValues: [{ job: ${label}, values: { dir: ${value} } }]`
        : 'jobNamespace: n',
    },
    { 'talendExpressionOverrides.csv': `job,component,expression,replacement\n${label},,context.dir,"""${value}"""` },
  ),
);

export function state(workspace: Workspace) {
  const views = workspace.projects().flatMap(({ jobs }) => jobs.map(({ file }) => workspace.view(file)));
  return {
    projects: workspace.projects(),
    jobs: workspace.jobs(),
    problems: workspace.problems(),
    contexts: workspace.contextNames(),
    views,
  };
}
