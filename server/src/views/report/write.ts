import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { stringify } from 'csv-stringify/sync';
import type { JobLineage } from '../../model/job-lineage';
import { Refusal } from '../../model/refusal';
import { normalisePath } from '../../workspace/files/disk';
import type { Workspace } from '../../workspace/workspace';
import { toHtml } from './html';
import { buildReport, type Report } from './report';
import { ReportScope } from './scope';
import { stampOf } from './stamp';
import { toXlsx } from './xlsx';

export interface ReportOptions {
  /** Its extension gives the format. */
  file: string;
  /** The folders or archives that were opened. The commit is theirs, and locations are relative to them. */
  roots: string[];
  /** Every job by default. */
  jobs?: JobLineage[];
}

const WRITERS = { xlsx: toXlsx, csv: toCsv, html: toHtml } satisfies Record<
  string,
  (report: Report, scope: ReportScope) => unknown
>;

export type ReportFormat = keyof typeof WRITERS;

/** The workspace must be indexed. The file appears whole or not at all. Throws with advice. */
export async function writeReport(workspace: Workspace, request: ReportOptions): Promise<{ mappingRows: number }> {
  const { file, roots, jobs = workspace.jobs() } = request;
  const write: (report: Report, scope: ReportScope) => Promise<Buffer | string> | string = WRITERS[formatOf(file)];
  const scope = new ReportScope(
    workspace,
    jobs,
    roots.map((root) => normalisePath(root)),
  );
  const report = buildReport(scope, await stampOf(scope, file, new Date()));
  await writeWhole(file, await write(report, scope));
  return { mappingRows: report.rows.length };
}

export function formatOf(file: string): ReportFormat {
  const extension = path.extname(file).slice(1).toLowerCase().replace(/^htm$/, 'html');
  if (Object.hasOwn(WRITERS, extension)) return extension as ReportFormat;
  throw new Refusal(`"${file}" must end in .xlsx, .csv or .html, which decides the report's format.`);
}

async function writeWhole(file: string, content: Buffer | string): Promise<void> {
  const draft = `${file}.${process.pid}.talend-lineage-draft`;
  try {
    await mkdir(path.dirname(path.resolve(file)), { recursive: true });
    await writeFile(draft, content);
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    const { code = '' } = error as NodeJS.ErrnoException;
    const advice = code === 'EBUSY' || code === 'EPERM' ? ' If it is open in another program, close it there.' : '';
    throw new Refusal(`Could not write "${file}" (${code}).${advice}`);
  }
}

/** The mapping alone. Each row carries the stamp, so that the file stays one plain table. */
export function toCsv({ mapping, rows, stamp, jobStamps }: Report): string {
  const header = [...mapping.columns.map(({ title }) => title), 'Context', 'Overrides', 'Commit', 'Made by'];
  const records = rows.map(({ job }, at) => {
    const { context = '', overrides = '' } = jobStamps.get(job.id) ?? {};
    return [...(mapping.rows[at] ?? []), context, overrides, stamp.commit, stamp.program];
  });
  // Excel needs the byte order mark to read UTF-8. Where it splits at semicolons, quotes keep a cell's parts text.
  return stringify([header, ...records], {
    bom: true,
    escape_formulas: true,
    quoted_match: /[;\t\r\n]/,
    record_delimiter: 'windows',
  });
}
