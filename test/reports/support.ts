import { readFileSync } from 'node:fs';
import type { ReportKind } from '../../server/src/model/requests';
import { serviceOf, type Jobs } from '../graph/support';
import type { Files } from '../workspace/support';

export async function reportText(kind: ReportKind, extension: string, jobs: Jobs, files: Files = {}) {
  const { service, folder } = serviceOf(jobs, files);
  await service.report(`${folder}/report.${extension}`, { kind });
  return readFileSync(`${folder}/report.${extension}`, 'utf8');
}

export async function reportOf(kind: ReportKind, jobs: Jobs, files: Files = {}) {
  return JSON.parse(await reportText(kind, 'json', jobs, files));
}
