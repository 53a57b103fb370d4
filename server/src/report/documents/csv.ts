import { stringify } from 'csv-stringify/sync';
import type { Report } from './report';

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
