import type { TraceAnswer } from './answer';
import { traceMermaid } from './mermaid';
import { traceTree } from './tree';

export type TraceFormat = 'tree' | 'json' | 'mermaid';

export function formatTrace(answer: TraceAnswer, format: TraceFormat): string {
  if (format === 'json') return `${JSON.stringify(answer, undefined, 2)}\n`;
  return `${(format === 'tree' ? traceTree : traceMermaid)(answer).join('\n')}\n`;
}
