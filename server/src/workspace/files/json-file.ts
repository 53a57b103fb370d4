import { readFileSync, statSync } from 'node:fs';
import { objectsOf, type Json } from '../../model/json';
import { messageOf } from '../../model/text';
import { decode } from './decode';

const MAX_BYTES = 256 * 2 ** 20;

/**
 * The objects in a file that holds one, a list of them, or one on each line. `fault` completes a sentence that starts
 * with the file's name, and never quotes the file, as the parser's own messages would.
 */
export function readJsonValues(file: string): { values: Json[]; isSingle?: boolean; fault?: string } {
  let text: string;
  try {
    if (statSync(file).size > MAX_BYTES) return { values: [], fault: 'is too large to be read' };
    text = decode(readFileSync(file));
  } catch (error) {
    return { values: [], fault: `cannot be read (${(error as NodeJS.ErrnoException).code ?? messageOf(error)})` };
  }
  if (text.trim() === '') return { values: [], fault: 'is empty' };
  const whole = parse(text);
  if (whole) return { values: whole, isSingle: !/^\s*\[/.test(text) };
  const lines = text.split(/\r\n?|\n/).map((line) => (line.trim() ? parse(line) : []));
  const values = lines.flatMap((each) => each ?? []);
  const broken = lines.indexOf(undefined);
  if (broken < 0) return { values };
  const isLines = values.some(({ eventTime }) => eventTime);
  return { values, fault: isLines ? `is not valid JSON at line ${broken + 1}` : 'is not valid JSON, or is cut short' };
}

function parse(text: string): Json[] | undefined {
  try {
    return objectsOf([JSON.parse(text) as unknown].flat());
  } catch {
    return undefined;
  }
}
