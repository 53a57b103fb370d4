import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type { Run } from './model';
import type { ReaderState } from './reader';

/** Adding a key keeps the format's version; changing or removing one raises it. */
export interface RunsState {
  reader: ReaderState;
  /** Read, and not yet delivered. */
  pending: Run[];
  /** The runs of which an event was set aside. Their later events follow it, to stay in order. */
  setAside: string[];
}

const FORMAT_VERSION = 1;

const runs = z.array(
  z.looseObject({
    id: z.uuid(),
    pid: z.string(),
    job: z.string(),
    project: z.string(),
    context: z.string(),
    startTime: z.number(),
    lastTime: z.number(),
    status: z.enum(['running', 'completed', 'failed', 'aborted']),
    ancestors: z.array(z.looseObject({ id: z.uuid(), job: z.string() })),
    errors: z.array(z.string()),
    meters: z.array(z.looseObject({ count: z.number() })),
  }),
);
const stateSchema = z.object({
  reader: z.object({
    cursors: z.record(z.string(), z.looseObject({ offset: z.int().nonnegative(), fingerprint: z.string() })),
    open: runs,
    held: runs,
    recent: runs,
    details: z.array(z.looseObject({ pid: z.string(), time: z.number() })),
  }),
  pending: runs,
  setAside: z.array(z.string()),
});

/** Undefined if there is no file yet. Throws rather than overwrite a file that is no state of ours. */
export function readState(file: string): RunsState | undefined {
  if (!existsSync(file)) return undefined;
  const text = readFileSync(file, 'utf8').trim();
  if (text === '') return undefined;
  const content = parseJson(text);
  if (typeof content?.formatVersion === 'number' && content.formatVersion > FORMAT_VERSION) {
    throw new Error(`The state in "${file}" was written by a newer talend-lineage. Update, or give another --state.`);
  }
  if (!stateSchema.safeParse(content).success) {
    throw new Error(
      `"${file}" is not a state file of "runs", or is damaged. Give another --state: the logs are then read ` +
        'from their start, which makes no second run.',
    );
  }
  return content as unknown as RunsState;
}

export function writeState(file: string, state: RunsState): void {
  mkdirSync(path.dirname(path.resolve(file)), { recursive: true });
  const draft = `${file}.draft`;
  const descriptor = openSync(draft, 'w');
  try {
    writeFileSync(descriptor, JSON.stringify({ formatVersion: FORMAT_VERSION, ...state }));
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
  renameSync(draft, file);
}

function parseJson(text: string): { formatVersion?: unknown } | undefined {
  try {
    return JSON.parse(text) as object;
  } catch {
    return undefined;
  }
}
