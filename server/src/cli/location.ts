import path from 'node:path';
import type { Place } from '../talend/place';
import type { Workspace } from '../workspace/workspace';

/** Lines and columns count from 1, columns in UTF-16 units. The end is exclusive. */
export interface Location {
  /** With forward slashes. Relative when it lies under the working folder. */
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export function locate(place: Place, workspace: Workspace): Location {
  const { start, end } = workspace.rangeOf(place);
  return {
    file: shownPath(place.file),
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}

/** The form that terminals turn into a link. */
export function describeLocation({ file, line, column }: Location): string {
  return `${file}:${line}:${column}`;
}

/** The form in which the workspace takes paths. */
export function absolutePath(file: string): string {
  return withForwardSlashes(path.resolve(file));
}

export function shownPath(file: string): string {
  const relative = withForwardSlashes(path.relative(process.cwd(), file));
  return relative === '' || relative.split('/')[0] === '..' || path.isAbsolute(relative) ? file : relative;
}

function withForwardSlashes(file: string): string {
  return file.replaceAll(path.sep, '/');
}
