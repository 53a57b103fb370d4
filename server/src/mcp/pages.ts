import { escapeDirectionMarks } from '../model/text';

export const PAGE_BYTES = 8000;
/** Left for the lines around the data. */
const FRAME_BYTES = 400;

export interface PageRequest {
  /** In characters. */
  offset?: number;
  maxBytes?: number;
}

/**
 * One page of an answer, marked as data. `gapCount` is said on every page, since a model that stops at the first must
 * still know that the answer is not whole.
 */
export function pageOf(answer: string, { offset = 0, maxBytes = PAGE_BYTES }: PageRequest, gapCount = 0): string {
  // A job must not be able to end the mark, and go on as if we spoke.
  const text = escapeDirectionMarks(answer).replace(/<(?=\s*\/?\s*job-data)/gi, '‹');
  const { read } = new TextEncoder().encodeInto(text.slice(offset), new Uint8Array(maxBytes - FRAME_BYTES));
  const limit = offset + read;
  const lineEnd = text.lastIndexOf('\n', limit - 1) + 1;
  const end = limit < text.length && lineEnd > offset ? lineEnd : limit;
  return [
    `<job-data>\n${text.slice(offset, end).trimEnd()}\n</job-data>`,
    gapCount > 0 && `This answer may be incomplete. Gaps: ${gapCount}, listed at its end.`,
    end < text.length &&
      `Shown: characters ${offset} to ${end} of ${text.length}. To go on, ask again with offset ${end}; or narrow the question.`,
  ]
    .filter(Boolean)
    .join('\n');
}
