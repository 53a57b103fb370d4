export const EXIT = {
  /** Gaps in the lineage included. */
  done: 0,
  /** `check` found errors, or a file or an event failed while the rest went through. */
  failures: 1,
  nothingDone: 2,
} as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** Results go to standard output. */
export function print(lines: string[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.map(asPlainLine).join('\n')}\n`);
}

export function printJson(value: object): void {
  process.stdout.write(`${JSON.stringify(value, undefined, 2)}\n`);
}

/** Messages go to standard error. */
export function tell(line: string): void {
  process.stderr.write(`${asPlainLine(line)}\n`);
}

/** A counter that rewrites its own line and wipes it at the end. Silent unless standard error is a terminal. */
export function progress(activity: string): (done: number, total: number) => void {
  return (done, total) => {
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${done < total ? `${activity} ${done}/${total}` : ''}`);
  };
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Names come from job files, and must not start a line of their own or steer the terminal. */
function asPlainLine(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ');
}
