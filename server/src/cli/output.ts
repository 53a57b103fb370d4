import { asLines, escapeDirectionMarks } from '../model/text';

export const EXIT = {
  /** Gaps in the lineage included. */
  done: 0,
  /** `check` found errors, or a file or an event failed while the rest went through. */
  failures: 1,
  nothingDone: 2,
} as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** Results go to standard output. */
export function print(text: string): void {
  if (text) process.stdout.write(escapeDirectionMarks(text));
}

/** Messages go to standard error. */
export function tell(line: string): void {
  process.stderr.write(escapeDirectionMarks(asLines([line])));
}

/** A counter that rewrites its own line and wipes it at the end. Silent unless standard error is a terminal. */
export function progress(activity: string): (done: number, total: number) => void {
  return (done, total) => {
    const text = done < total ? `${activity} ${done}${total < Infinity ? `/${total}` : ''}` : '';
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
  };
}

/** Makes output that cannot be written end in a message, or in silence where nobody listens any more. */
export function guardOutput(): void {
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', () => undefined);
  process.stdout.once('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may close the pipe early. The command still finishes its files and events.
    if (error.code === 'EPIPE' || error.code === 'EOF' || error.code === 'ECONNRESET') return;
    tell(`error: Could not write to standard output: ${error.message}`);
    process.once('exit', () => (process.exitCode = EXIT.nothingDone));
  });
}
