import type { Match, Picture } from '../../../../server/src/model/picture';
import type { Place } from '../../../../server/src/model/place';
import type { View } from '../../../../server/src/model/view';
import type { SheetHost } from './job-view/host';

/** What the renderer needs from the page or the editor around it. A control whose callback is missing is left out. */
export interface GraphHost {
  picture(view: View): Picture | Promise<Picture>;
  search(text: string, view: View): Match[] | Promise<Match[]>;
  /** Whether `picture` can show the inside of a job. */
  showsInside?: boolean;
  /** Without it, a component has only the details that come with the picture. */
  sheets?: SheetHost;
  open?(place: Place): void;
  /** By default the browser downloads it. */
  saveImage?(image: SavedImage): void;
  saveView?(view: View, title: string): void;
  chooseSource?(): void;
  toggleFollowing?(): void;
  /** Called once a view is on the screen. */
  shown?(view: View, title: string): void;
}

export interface SavedImage {
  format: 'svg' | 'png';
  title: string;
  /** A PNG is in base 64. */
  content: string;
}

/** The state of the controls that belong to the host. */
export interface HostState {
  source: string;
  isFollowing: boolean;
}
