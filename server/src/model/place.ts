/** A range of a file's decoded text (no byte order mark), in UTF-16 offsets. */
export interface Place {
  /** Absolute, with forward slashes. An archive's entry is `<archive>.zip/<entry>`. */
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
