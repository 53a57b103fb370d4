/** A range of a file's decoded text (no byte order mark), in UTF-16 offsets. */
export interface Place {
  /**
   * From the folder that holds the workspace, so that it stays when the workspace moves: `shop/process/Load_0.1.item`.
   * An archive's entry is `<archive>.zip/<entry>`. `Workspace.pathOf` gives the path on this machine.
   */
  file: string;
  start: number;
  end: number;
}

/** Text that was decoded from a file and can still say where each part of it stands there. */
export interface PlacedText {
  readonly text: string;
  readonly place: Place;
  placeOf(start: number, end: number): Place;
}

/** For text whose parts have no place of their own. */
export function textAt(text: string, place: Place): PlacedText {
  return { text, place, placeOf: () => place };
}

export function placeKey(place: Place): string {
  return `${place.file}:${place.start}`;
}

export function contains(place: Place, file: string, offset: number): boolean {
  return place.file === file && place.start <= offset && offset <= place.end;
}

/** A copy of a substring. V8 would otherwise keep the whole file alive for as long as the index holds the part. */
export function detached(text: string): string {
  return text.length < 13 ? text : (' ' + text).slice(1);
}

export function startOf(file: string): Place {
  return { file, start: 0, end: 0 };
}

export interface TextRange {
  start: { line: number; character: number };
  end: { line: number; character: number };
}

/** A place for people: lines and columns count from 1. */
export interface FileLocation {
  file: string;
  line: number;
  column: number;
}

export function describeLocation({ file, line, column }: FileLocation): string {
  return `${file}:${line}:${column}`;
}

/** Lines and columns count from 1, columns in UTF-16 units. The end is exclusive. */
export interface SourceRange extends FileLocation {
  endLine: number;
  endColumn: number;
}

/** Each front has its own way to spell a file's path. */
export type Locate = (place: Place) => SourceRange;

export function rangeIn(file: string, { start, end }: TextRange): SourceRange {
  return {
    file,
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}

export function startOfRange({ file, line, column }: SourceRange): FileLocation {
  return { file, line, column };
}
