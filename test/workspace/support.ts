import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import yazl from 'yazl';
import type { AnalysisHost } from '../../server/src/components/host';
import { normalisePath } from '../../server/src/workspace/files/disk';
import type { Analyse } from '../../server/src/workspace/index/job-record';
import { IndexedWorkspace } from '../../server/src/workspace/indexed-workspace';
import type { Workspace, WorkspaceOptions } from '../../server/src/workspace/workspace';
import { job, type JobBuilder } from '../support/job-builder';
import { temporaryFolder } from '../support/temporary-folder';

export type Files = Record<string, string | Buffer>;

export interface About {
  id?: string;
  label?: string;
  deleted?: boolean;
  type?: string;
}

export function propertiesXml(label: string, version: string, { id, deleted, type }: About = {}): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:TalendProperties="http://www.talend.org/properties">
  <TalendProperties:Property xmi:id="_p" id="${id ?? `_${label}`}" label="${label}" version="${version}" purpose="R&amp;D">
    <author href="../talend.project#_u"/>
  </TalendProperties:Property>
  <TalendProperties:ItemState xmi:id="_s" path=""${deleted ? ' deleted="true"' : ''}/>
  <TalendProperties:${type ?? 'ProcessItem'} xmi:id="_i" property="_p" state="_s"/>
</xmi:XMI>
`;
}

export function projectXml(label: string, body = ''): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:TalendProperties="http://www.talend.org/properties">
  <TalendProperties:Project xmi:id="_x" label="Shown" technicalLabel="${label}" productVersion="Studio-8.0.1"/>
  <TalendProperties:User xmi:id="_u" login="etl@example.com"/>
  ${body}
</xmi:XMI>
`;
}

/** Both files of an item. `stem` is like `P/process/Load_0.1`. */
export function item(stem: string, xml: string | Buffer = job().xml(), about: About = {}): Files {
  const [, label, version] = /([^/]+)_([\d.]+)$/.exec(stem)!;
  const type = about.type ?? (String(xml).includes('JobletProcess') ? 'JobletProcessItem' : undefined);
  return {
    [`${stem}.item`]: xml,
    [`${stem}.properties`]: propertiesXml(about.label ?? label!, version!, { ...about, type }),
  };
}

/** A job that runs others. Each is a label, whose id is taken to be `_label`. */
export function running(children: string[], builder: JobBuilder = job()): JobBuilder {
  children.forEach((child, at) => {
    builder.node(`tRunJob_${at + 1}`, {
      PROCESS: child,
      'PROCESS:PROCESS_TYPE_PROCESS': `_${child}`,
      'PROCESS:PROCESS_TYPE_VERSION': 'Latest',
      'PROCESS:PROCESS_TYPE_CONTEXT': 'Default',
      TRANSMIT_WHOLE_CONTEXT: true,
    });
  });
  return builder;
}

/** Copies a file whose path is `context.dir` and a name. `path` is Java. */
export function copying(dir: string, path = 'context.dir + "/in.csv"'): JobBuilder {
  return job()
    .context({ dir })
    .node('tFileInputDelimited_1', { FILENAME: path }, 'id')
    .node('tFileOutputDelimited_1', { FILENAME: '"/out.csv"' }, 'id')
    .flow('tFileInputDelimited_1', 'row1', 'tFileOutputDelimited_1');
}

export function write(folder: string, files: Files): string[] {
  return Object.entries(files).map(([name, content]) => {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  });
}

export function folderOf(files: Files): string {
  const folder = normalisePath(temporaryFolder());
  write(folder, files);
  return folder;
}

export function zip(files: Files): Promise<Buffer> {
  const archive = new yazl.ZipFile();
  for (const [name, content] of Object.entries(files)) archive.addBuffer(Buffer.from(content), name);
  archive.end();
  return buffer(archive.outputStream);
}

/** With the real analysis. Paths in the options are relative to the folder. */
export async function open(folder: string, options: Partial<WorkspaceOptions> = {}): Promise<Workspace> {
  const { openWorkspace } = await import('../../server/src/api/open-workspace');
  const workspace = await openWorkspace(absolute(folder, options));
  onTestFinished(() => workspace.close());
  return workspace;
}

export async function indexed(files: Files, options: Partial<WorkspaceOptions> = {}) {
  const folder = folderOf(files);
  const workspace = await open(folder, options);
  await workspace.index();
  return { folder, workspace };
}

/** A workspace with a test's own analysis, and no checks across jobs. */
export function workspaceWith(options: WorkspaceOptions, analyse: Analyse): IndexedWorkspace {
  return new IndexedWorkspace(options, analyse, () => ({
    replace() {},
    // eslint-disable-next-line require-yield
    *update() {
      return [];
    },
  }));
}

/** As much of a lineage as the index reads, for a test's own analysis. */
export function bareLineage(identity: unknown, more: object = {}): never {
  const empty = { contexts: { available: [] }, calls: [], problems: [], usedOverrides: [], knownColumns: new Map() };
  return { lineage: { job: identity, inputs: [], outputs: [], ...empty, ...more }, childCalls: [] } as never;
}

/** The host that a job is given, to be questioned directly. */
export async function hostOf(files: Files, name = 'Load', options: Partial<WorkspaceOptions> = {}) {
  const folder = folderOf(files);
  let host!: AnalysisHost;
  const workspace = workspaceWith(absolute(folder, options), function* (identity, _item, _invocations, given) {
    yield;
    if (identity.name === name) host = given;
    return bareLineage(identity);
  });
  await workspace.index();
  return { folder, host, workspace };
}

function absolute(folder: string, options: Partial<WorkspaceOptions>): WorkspaceOptions {
  const resolve = (name: string) => path.resolve(folder, name);
  return {
    ...options,
    roots: (options.roots ?? ['.']).map(resolve),
    contextFolders: options.contextFolders?.map(resolve),
    configFile: options.configFile && resolve(options.configFile),
  };
}

/** `namespace name version` for each job. */
export function listing(workspace: Workspace): string[] {
  return workspace.jobs().map(({ job }) => `${job.namespace} ${job.name} ${job.version}`);
}

/** `code file:line` for each problem. */
export function complaints(workspace: Workspace): string[] {
  return workspace.problems().map(({ code, place }) => {
    return `${code} ${path.basename(place.file)}:${workspace.rangeOf(place).start.line + 1}`;
  });
}

export function inputsOf(workspace: Workspace, name: string): string[] {
  const lineage = workspace.jobs().find(({ job }) => job.name === name)!;
  return lineage.inputs.map(({ dataset }) => dataset.name);
}
