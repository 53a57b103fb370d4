import type { Direction } from './graph';
import type { Place } from './place';
import type { Port } from './view';

/** All that a renderer needs to draw one view, and no more. All of its text is plain. */
export interface Picture {
  title: string;
  cards: Card[];
  wires: Wire[];
  subjobs: { title: string; cards: string[] }[];
  /** The selected row, whose path is lit. Missing when the view selects nothing, or something that is gone. */
  selected?: Port;
  /** About the selected row. */
  details?: Details;
  /** What the picture leaves out, or why it is empty. */
  notice?: string;
}

export type Doubt = 'assumed' | 'unknown';

export type CardIcon = 'table' | 'file' | 'topic' | 'endpoint' | 'job' | 'mapper' | 'component' | 'joblet';

/** `sources` are the datasets that no job writes. */
export type Stage = 'sources' | 'jobs' | 'targets';

export interface Card {
  id: string;
  kind: 'dataset' | 'job' | 'component';
  icon: CardIcon;
  title: string;
  subtitle: string;
  rows: Row[];
  /** How many rows are folded away. */
  folded: number;
  isUnfolded: boolean;
  /** How many neighbours are not shown. */
  hidden?: Record<Direction, number>;
  /** Set in the overview, where a card is a folder or a system, and its rows are its jobs or datasets. */
  stage?: Stage;
  isFocus?: boolean;
  isLit?: boolean;
  doubt?: Doubt;
  /** On Studio's canvas. Cards without one are laid out by their wires. */
  position?: { x: number; y: number };
  /** The job whose components can be shown: the card's own, or the one that it calls. */
  opens?: string;
  run?: RunBadge;
  details: Details;
}

export interface Row {
  id: string;
  label: string;
  /** A type, or how the value is made. */
  note?: string;
  isLit?: boolean;
  /** It is on the path only through a join, a filter or another clause. */
  onlyDecides?: boolean;
  doubt?: Doubt;
  place?: Place;
  /** The card that a group's row stands for. */
  leadsTo?: string;
  /** A job's rows explain the path through it. They have these, and no path of their own. */
  details?: Details;
}

export interface Wire {
  id: string;
  from: Port;
  to: Port;
  /** `order`: a trigger, an iteration or a call, which moves no rows. */
  style: 'value' | 'influence' | 'order';
  /** Without this, its one arrow points at `to`. */
  arrows?: 'back' | 'both';
  label?: string;
  /** In the overview: how much it stands for, from 0 to 1 for the heaviest. */
  weight?: number;
  isLit?: boolean;
  doubt?: Doubt;
  details: Details;
}

export interface Details {
  title: string;
  subtitle?: string;
  place?: Place;
  /** The name of the component that it is about. An editor shows the component's sheet in place of the entries. */
  component?: string;
  entries: Entry[];
}

export interface Entry {
  title: string;
  note?: string;
  code?: string;
  doubt?: Doubt;
  place?: Place;
}

/** A job's last real run. */
export interface RunBadge {
  status: string;
  /** In ISO 8601. */
  startTime: string;
  durationMs?: number;
  rowCount?: number;
}

/** Something that a search found. */
export interface Match extends Port {
  icon: CardIcon | 'column';
  label: string;
  description: string;
}

export function emptyPicture(notice: string): Picture {
  return { title: 'Lineage', cards: [], wires: [], subjobs: [], notice };
}
