import { redact } from '../talend/secrets';
import type { LogTable } from './layout';

/** What the three tables say, cut down to what a run is made from. */
export type LogRow = StatsRow | Detail;
export type Detail = ErrorRow | MeterRow;

interface Dated {
  pid: string;
  time: number;
}

export interface StatsRow extends Dated {
  /** `alive` is a row about one component, which only shows that its job is still running. */
  kind: 'begin' | 'success' | 'failure' | 'alive';
  /** The time on the job's own clock, which no choice of time zone changes. */
  wall: number;
  fatherPid: string;
  systemPid: string;
  project: string;
  job: string;
  jobId: string;
  version: string;
  context: string;
  durationMs?: number;
}

export interface ErrorRow extends Dated {
  kind: 'error';
  /** Free of secrets. */
  message: string;
}

export interface MeterRow extends Dated {
  kind: 'meter';
  origin: string;
  label: string;
  count: number;
}

type Fields = (column: string) => string;

const MAX_MESSAGE_LENGTH = 4000;
const EXPONENT_FORM = /^(\d)(?:[.,](\d+))?E\+?(\d+)$/i;

/** Gives the row, or a clause that says what is wrong with it, or undefined for a row that we do not need. */
export function toRow(table: LogTable, field: Fields, time: number, wall: number): LogRow | string | undefined {
  const pid = field('pid');
  if (!pid) return 'it has no pid';
  if (table === 'stats') return statsRow(field, { pid, time }, wall);
  if (table === 'logs') {
    if (!/^(?:\d|$)/.test(field('priority'))) return 'its priority is not a number, so it is not of the logs table';
    if (field('type').toLowerCase() === 'twarn') return undefined;
    const text = redact(field('message').slice(0, 2 * MAX_MESSAGE_LENGTH)).slice(0, MAX_MESSAGE_LENGTH);
    return { kind: 'error', pid, time, message: [field('origin'), text || field('type')].filter(Boolean).join(': ') };
  }
  const count = wholeNumber(field('count'));
  if (count === undefined) return 'its count is not a whole number';
  return { kind: 'meter', pid, time, origin: field('origin'), label: redact(field('label').slice(0, 255)), count };
}

function statsRow(field: Fields, { pid, time }: Dated, wall: number): StatsRow | string {
  const [type, outcome] = [field('message_type').toLowerCase(), field('message').toLowerCase()];
  if (type !== 'begin' && type !== 'end') return 'its message_type is neither begin nor end';
  if (!field('job')) return 'it names no job';
  const kind = field('origin') ? 'alive' : type === 'begin' ? type : outcome;
  if (kind !== 'alive' && kind !== 'begin' && kind !== 'success' && kind !== 'failure') {
    return 'it ends a job with neither success nor failure';
  }
  const written = field('system_pid');
  const systemPid = wholeNumber(written);
  // The run's id derives from it, so a rounded or damaged one would send the run again under another id.
  if (systemPid === undefined && !/^(?:-\d+)?$/.test(written)) {
    return `its system_pid "${written.slice(0, 20)}" is rounded or no number. Save that column as whole numbers`;
  }
  return {
    kind,
    pid,
    time,
    wall,
    fatherPid: field('father_pid') || pid,
    systemPid: String(systemPid ?? ''),
    project: field('project'),
    job: field('job'),
    jobId: field('job_repository_id'),
    version: field('job_version').replace(',', '.'),
    context: field('context'),
    durationMs: wholeNumber(field('duration')),
  };
}

/** Also reads a number as spreadsheets and SQL clients write it: `1,200`, `1200.00` or `1.200E+03`. */
function wholeNumber(text: string): number | undefined {
  const [, first, decimals = '', exponent] = EXPONENT_FORM.exec(text) ?? [];
  if (first) {
    const value = Number(`${first}.${decimals}e${exponent}`);
    // With fewer decimals, digits may have been rounded away.
    return decimals.length >= Number(exponent) && Number.isInteger(value) ? value : undefined;
  }
  const digits = /^(\d+|\d{1,3}(?:[,.'\s]\d{3})+)(?:[.,]0{1,2})?$/.exec(text)?.[1];
  return digits === undefined ? undefined : Number(digits.replace(/\D/g, ''));
}
