import { existsSync, readFileSync } from 'node:fs';
import { childOf, upwardsFrom } from '../model/paths';
import type { ProblemCode } from '../model/problem';
import { normalisePath } from '../workspace/files/disk';

/** A code's section in the docs/problems.md that is installed with this program. */
export interface ProblemHelp {
  file: string;
  /** Of its heading, from 1. */
  line: number;
  markdown: string;
}

let explanations: Map<string, ProblemHelp> | undefined;

export function helpOf(code: ProblemCode): ProblemHelp | undefined {
  return (explanations ??= readExplanations()).get(code);
}

function readExplanations(): Map<string, ProblemHelp> {
  const file = [...upwardsFrom(normalisePath(__dirname))]
    .map((folder) => childOf(folder, 'docs/problems.md'))
    .find((each) => existsSync(each));
  if (!file) return new Map();
  const text = readFileSync(file, 'utf8');
  return new Map(
    [...text.matchAll(/^### (\S+)\s+([^]*?)(?=^#+ |(?![^]))/gm)].map(({ 1: code = '', 2: body = '', index }) => {
      // Links to other pages lead nowhere once the text stands elsewhere.
      const markdown = body.trim().replace(/\[([^\]]*)\]\([^)]*\)/g, '$1');
      return [code, { file, line: text.slice(0, index).split('\n').length, markdown }];
    }),
  );
}
