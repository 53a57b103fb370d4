import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { Refusal } from '../../model/refusal';
import type { ReportKind } from '../../model/requests';
import { asJson, count, escapeDirectionMarks } from '../../model/text';
import { writeWhole } from '../../workspace/files/write-whole';
import { sheetsOf, type Document } from '../document/document';
import { toPage } from '../document/html';
import { toMarkdown } from '../document/markdown';
import { toXlsx } from '../document/xlsx';
import { toHtml } from './html';
import { DOCUMENTS } from './kinds';
import { buildReport, type Report } from './report';
import type { ReportScope } from './scope';
import { factsOf, stampOf, type Stamp } from './stamp';

type Content = Buffer | string;

const FORMATS = { mapping: ['xlsx', 'csv', 'html'], other: ['md', 'json', 'html', 'xlsx'] };

/** The workspace must be indexed. The file appears whole or not at all. Throws with advice. */
export async function writeReport(
  scope: ReportScope,
  file: string,
  kind: ReportKind,
): Promise<{ summary: string; mappingRows: number }> {
  const format = formatOf(file, kind);
  const stamp = await stampOf(scope, file, new Date());
  const { content, ...written } = await (kind === 'mapping'
    ? mappingIn(format, scope, stamp)
    : documentIn(format, kind, scope, stamp));
  await scope.pause();
  await save(file, content);
  return { mappingRows: 0, ...written };
}

export function formatOf(file: string, kind: ReportKind): string {
  const extension = path.extname(file).slice(1).toLowerCase().replace(/^htm$/, 'html');
  const formats = FORMATS[kind === 'mapping' ? kind : 'other'];
  if (formats.includes(extension)) return extension;
  const choices = `.${formats.slice(0, -1).join(', .')} or .${formats.at(-1)}`;
  throw new Refusal(`"${file}" must end in ${choices}, which decides the report's format.`);
}

async function mappingIn(
  format: string,
  scope: ReportScope,
  stamp: Stamp,
): Promise<{ content: Content; summary: string; mappingRows: number }> {
  const report = await buildReport(scope, stamp);
  const content =
    format === 'csv' ? toCsv(report) : await (format === 'html' ? toHtml(report, scope) : toXlsx(report.tables));
  return { content, summary: count(report.rows.length, 'row'), mappingRows: report.rows.length };
}

async function documentIn(
  format: string,
  kind: keyof typeof DOCUMENTS,
  scope: ReportScope,
  stamp: Stamp,
): Promise<{ content: Content; summary: string }> {
  const { title, summary, data, sections } = await DOCUMENTS[kind](scope);
  if (format === 'json')
    return { summary, content: escapeDirectionMarks(asJson({ formatVersion: 1, kind, stamp, ...data })) };
  const document: Document = { title, facts: factsOf(stamp), sections };
  return {
    summary,
    content:
      format === 'md'
        ? toMarkdown(document)
        : await (format === 'html' ? toPage(document) : toXlsx(sheetsOf(document))),
  };
}

async function save(file: string, content: Content): Promise<void> {
  try {
    await mkdir(path.dirname(path.resolve(file)), { recursive: true });
    writeWhole(file, content);
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    const advice = code === 'EBUSY' || code === 'EPERM' ? ' If it is open in another program, close it there.' : '';
    throw new Refusal(`Could not write "${file}" (${code}).${advice}`);
  }
}

/** The mapping alone. Each row carries the stamp, so that the file stays one plain table. */
function toCsv({ mapping, rows, stamp, jobStamps }: Report): string {
  // The load action stays last, so that a script which counts columns finds the stamp where it was released.
  const withStamp = (cells: unknown[], stamped: string[]): unknown[] => cells.toSpliced(-1, 0, ...stamped);
  const header = withStamp(
    mapping.columns.map(({ title }) => title),
    ['Context', 'Overrides', 'Commit', 'Made by'],
  );
  const records = rows.map(({ job }, at) => {
    const { context = '', overrides = '' } = jobStamps.get(job.id) ?? {};
    return withStamp(mapping.rows[at] ?? [], [context, overrides, stamp.commit, stamp.program]);
  });
  // Excel needs the byte order mark to read UTF-8. Where it splits at semicolons, quotes keep a cell's parts text.
  return stringify([header, ...records], {
    bom: true,
    escape_formulas: true,
    quoted_match: /[;\t\r\n]/,
    record_delimiter: 'windows',
  });
}
