import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { JobLineage } from '../../model/job-lineage';
import { normalisePath } from '../../workspace/files/paths';
import type { Workspace } from '../../workspace/workspace';
import { toCsv } from './csv';
import { toHtml } from './html';
import { buildReport, type Report } from './report';
import { stampOf } from './stamp';
import { ReportScope } from './subject';
import { toXlsx } from './xlsx';

export interface ReportRequest {
  /** Its extension gives the format. */
  file: string;
  /** The folders or archives that were opened. The commit is theirs, and locations are relative to them. */
  roots: string[];
  /** Every job by default. */
  jobs?: JobLineage[];
}

const WRITERS = { xlsx: toXlsx, csv: toCsv, html: toHtml } satisfies Record<
  string,
  (report: Report, subject: ReportScope) => unknown
>;

export type ReportFormat = keyof typeof WRITERS;

/** The workspace must be indexed. The file appears whole or not at all. Throws with advice. */
export async function writeReport(workspace: Workspace, request: ReportRequest): Promise<{ mappingRows: number }> {
  const { file, roots, jobs = workspace.jobs() } = request;
  const write: (report: Report, subject: ReportScope) => Promise<Buffer | string> | string = WRITERS[formatOf(file)];
  const subject = new ReportScope(
    workspace,
    jobs,
    roots.map((root) => normalisePath(root)),
  );
  const report = buildReport(subject, await stampOf(subject, file, new Date()));
  await writeWhole(file, await write(report, subject));
  return { mappingRows: report.rows.length };
}

export function formatOf(file: string): ReportFormat {
  const extension = path.extname(file).slice(1).toLowerCase().replace(/^htm$/, 'html');
  if (Object.hasOwn(WRITERS, extension)) return extension as ReportFormat;
  throw new Error(`"${file}" must end in .xlsx, .csv or .html, which decides the report's format.`);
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
    throw new Error(`Could not write "${file}" (${code}).${advice}`);
  }
}
