export const MAX_LENGTH = 1_000_000;
export const MAX_DEPTH = 100;
/** `SELECT *, *` over a chain of CTEs doubles them at each link. */
export const MAX_COLUMNS = 5000;
/** Bounds the work on one text, to a second or two. */
export const MAX_STEPS = 2_000_000;

/** Its message ends the sentence "The SQL was not traced, because it…". */
export class LimitError extends Error {}
