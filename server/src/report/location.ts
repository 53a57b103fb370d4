import type { Place } from '../talend/place';

/** A place for people: lines and columns count from 1. */
export interface Location {
  file: string;
  line: number;
  column: number;
}

/** The command line and the editor each have their own way to spell a file's path. */
export type Locate = (place: Place) => Location;

export interface JobName {
  namespace: string;
  name: string;
}

export function identityOf({ namespace, name }: JobName): JobName {
  return { namespace, name };
}
