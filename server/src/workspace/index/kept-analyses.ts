import { digestOf, digestOfData } from '../cache/digest';
import { toBytes, fromBytes } from '../cache/bytes';
import { pack, withDetails, type PackedLineage } from '../cache/packing';
import type { ProjectSet } from '../project-set';
import type { ColumnCatalog } from './column-catalog';
import type { Analysis, ColumnQuestion } from './job-record';
import { digestsOfAnswers } from './questions';

/** An analysis, with all that it asked. */
interface Entry extends Omit<Analysis, 'lineage'> {
  lineage?: PackedLineage;
  asked: string[];
  /** The digest of the answers that it got. */
  answers: string;
}

/** How many analyses are kept of one text, such as in several contexts or on several branches. */
const MAX_VARIANTS = 20;

/** Either the analysis, or the id under which to keep it once it is made. */
export type Lookup = { analysis: Analysis; freeId?: undefined } | { analysis?: undefined; freeId: string };

/**
 * What an analysis will ask is known only once it has run. So the first one of a text is kept under `inputs`, and if its
 * questions get other answers now, those answers lead to the next place to look.
 */
export function lookUp(projectSet: ProjectSet, inputs: unknown[], catalog: ColumnCatalog | undefined): Lookup {
  const { cache } = projectSet;
  let id = cache.idOf(...inputs);
  for (let tries = 0; tries < MAX_VARIANTS; tries++) {
    const bytes = cache.get(id);
    if (!bytes) break;
    const entry = fromBytes<Entry>(bytes);
    const answers = answersNow(projectSet, entry.asked, entry.questions, catalog);
    if (answers === entry.answers) return { analysis: analysisIn(entry) };
    id = cache.idOf(id, answers);
  }
  return { freeId: id };
}

/** Gives the analysis back with its steps packed. */
export function keep(
  projectSet: ProjectSet,
  id: string,
  analysis: Analysis,
  asked: string[],
  catalog: ColumnCatalog | undefined,
): Analysis {
  const answers = answersNow(projectSet, asked, analysis.questions, catalog);
  const entry: Entry = { ...analysis, lineage: analysis.lineage && pack(analysis.lineage), asked, answers };
  const bytes = toBytes(entry);
  projectSet.cache.set(id, bytes);
  // Read back, it takes less room than what the analysis left.
  return analysisIn(fromBytes(bytes));
}

function answersNow(
  projectSet: ProjectSet,
  asked: string[],
  questions: ColumnQuestion[],
  catalog: ColumnCatalog | undefined,
): string {
  const columns = questions.map(({ key, ignoresCase }) => catalog?.columnsOf(key, ignoresCase));
  return digestOf(digestsOfAnswers(projectSet, asked).join() + digestOfData(columns));
}

function analysisIn({ lineage, isJoblet, problem, questions, handedDown }: Entry): Analysis {
  return { lineage: lineage && withDetails(lineage), isJoblet, problem, questions, handedDown };
}
