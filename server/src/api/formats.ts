/** Answers as text, for every front. */
export { summaryOf as describeComparison } from '../checks/catalog/findings';
export { formatDefinitions } from '../views/definitions';
export { formatChanges } from '../views/diff/formats';
export { lineageLines } from '../views/lineage-text';
export { formatCheck, type CheckFormat } from '../views/problems/formats';
export { formatTrace } from '../views/trace/formats';
export { formatFound, formatUsages } from '../views/usages/formats';
export { foundResults, usageResults } from '../views/usages/results';
export { shownPath } from '../workspace/files/disk';
