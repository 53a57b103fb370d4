import type { LastRun } from '../model/facets';

/** `failed 2024-01-31 23:59, 1 min 5 s, 1,200 rows`, in this machine's time zone. */
export function describeRun({ status, startTime, durationMs, rowCount }: LastRun): string {
  const start = new Date(startTime);
  const local = new Date(start.getTime() - start.getTimezoneOffset() * 60_000).toISOString();
  return [
    `${status === 'running' ? 'running since' : status} ${local.slice(0, 10)} ${local.slice(11, 16)}`,
    ...(durationMs === undefined ? [] : [describeDuration(durationMs)]),
    ...(rowCount === undefined ? [] : [`${rowCount.toLocaleString('en-US')} row${rowCount === 1 ? '' : 's'}`]),
  ].join(', ');
}

export function describeDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 60) return milliseconds < 1000 ? `${milliseconds} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
