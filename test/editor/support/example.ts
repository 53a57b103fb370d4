import { cpSync, mkdtempSync, readFileSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export const LOAD_SALES = 'RETAIL_DW/process/warehouse/LoadSales_0.1.item';
/** The line of the example's most telling column. */
export const AMOUNT_ENTRY = 'mapperTableEntries name="amount_eur"';

/** A copy that tests may change, in a folder of its own. Remove its parent afterwards. */
export function copyOfExamples(): string {
  const folder = path.join(realpathSync(mkdtempSync(path.join(tmpdir(), 'talend-lineage-'))), 'examples');
  cpSync('examples', folder, { recursive: true });
  return folder;
}

/** One-based. */
export function lineOf(file: string, text: string): number {
  const lines = readFileSync(file, 'utf8').split('\n');
  return lines.findIndex((line) => line.includes(text)) + 1;
}
