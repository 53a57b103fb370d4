export const MAX_LENGTH = 1_000_000;
export const MAX_DEPTH = 100;
/** Bounds the work on one text: `SELECT *, *` over a chain of CTEs doubles at each link. */
export const MAX_STEPS = 2_000_000;

/** Its message ends the sentence "The SQL was not traced, because it…". */
export class LimitError extends Error {}
