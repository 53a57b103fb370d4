import { type Location, Range } from 'vscode-languageserver';
import type { Location as ReportLocation } from '../../report/location';
import { uriOf } from '../uris';

/** Reports count lines and columns from 1, and LSP from 0. */
export function lspLocation(location: ReportLocation | undefined): Location | undefined {
  if (!location) return undefined;
  const start = { line: location.line - 1, character: location.column - 1 };
  return { uri: uriOf(location.file), range: Range.create(start, start) };
}
