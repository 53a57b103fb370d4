import type { LinkKind } from '../model/job-lineage';
import type { Place, PlacedText } from '../model/place';
import type { Settings } from './settings';
import type { XmlElement } from './xml-element';

export type Item = JobItem | ContextGroupItem;

/** A job or a joblet. It holds its file's whole text, so the index must not keep it. */
export interface JobItem {
  kind: 'job' | 'joblet';
  file: string;
  /** The start tag of the root element. */
  place: Place;
  defaultContext: string;
  contexts: Context[];
  settings: Settings;
  /** The names of the routines that it imports. */
  routines: string[];
  components: Component[];
  links: Link[];
}

/** A context group of the repository. Unlike a job, it holds nothing of its file's text, so the index may keep it. */
export interface ContextGroupItem {
  kind: 'context-group';
  file: string;
  contexts: Context[];
}

export interface Context {
  name: string;
  variables: ContextVariable[];
}

export interface ContextVariable {
  name: string;
  /** Without the `id_` prefix: `String`, `Password`, `Integer`. */
  type: string;
  /** Unquoted and unescaped. Always blank for a secret, whose text is never kept. */
  value: string;
  isSecret: boolean;
  /** The id of the context group that it was copied from. */
  groupId?: string;
  /** The whole element. */
  place: Place;
  /** Its `value` attribute. */
  valuePlace: Place;
}

export interface Component {
  /** Unique in the job, such as `tDBInput_1`. */
  name: string;
  /** Such as `tMSSqlInput`, or a joblet's label. */
  type: string;
  /** The start tag. */
  place: Place;
  /** The whole element. */
  extent: Place;
  position: { x: number; y: number };
  settings: Settings;
  schemas: Schema[];
  /** The `nodeData` element, in which tMap and its like store their tables. */
  data?: XmlElement;
  /** Set on the nodes through which rows and triggers enter and leave a joblet. */
  port?: 'input' | 'output' | 'trigger-input' | 'trigger-output';
}

export interface Schema {
  name: string;
  connector: string;
  columns: Column[];
}

export interface Column {
  name: string;
  /** Its name in the database: `originalDbColumnName`, else `name`. */
  physicalName: string;
  /** Without the `id_` prefix. */
  type: string;
  databaseType: string;
  isKey: boolean;
  comment: string;
  place: Place;
}

export interface Link {
  kind: LinkKind;
  source: string;
  target: string;
  /** For a row link, the variable through which expressions read its columns. */
  label: string;
  /** The port of the source: `FLOW`, `REJECT`, `FILTER`… */
  connector: string;
  /** The link's `metaname`. It should name a schema of the source, but often does not: see `schemaOfLink`. */
  schemaName: string;
  /** Its rank among the links that a tUnite merges, or among the triggers of its source. */
  order: number;
  isActive: boolean;
  condition?: PlacedText;
  settings: Settings;
  place: Place;
}

/** Context names are compared without regard to case, but an exact match comes first. */
export function findContext(contexts: Context[], name: string): Context | undefined {
  const folded = name.toLowerCase();
  return contexts.find((each) => each.name === name) ?? contexts.find((each) => each.name.toLowerCase() === folded);
}
