import type { Place } from '../model/place';
import type { Workspace } from '../workspace/workspace';

/** A place for people: lines and columns count from 1. */
export interface Location {
  file: string;
  line: number;
  column: number;
}

/** The command line and the editor each have their own way to spell a file's path. */
export type Locate = (place: Place) => Location;

export function locationOf(workspace: Workspace, place: Place): Location {
  const { line, character } = workspace.rangeOf(place).start;
  return { file: place.file, line: line + 1, column: character + 1 };
}

export function describeLocation({ file, line, column }: Location): string {
  return `${file}:${line}:${column}`;
}
