/** What the extension and its webview say to each other. */
import type { Place } from '../../../server/src/model/place';
import type { View } from '../../../server/src/model/view';
import type { HostState, SavedImage } from './renderer/host';

export type Question =
  | { type: 'picture'; view: View }
  | { type: 'search'; view: View; text: string }
  | { type: 'sheet'; view: View; component: string }
  | { type: 'lineage'; view: View; component: string; column: string };

export type FromWebview =
  | (Question & { id: number })
  | { type: 'ready' | 'chooseSource' | 'toggleFollowing' }
  | { type: 'open'; place: Place }
  | { type: 'run'; command: string; values: unknown[] }
  | { type: 'saveImage'; image: SavedImage }
  | { type: 'saveView' | 'shown'; view: View; title: string };

export type ToWebview =
  | { type: 'answer'; id: number; result?: unknown; fault?: string }
  /** `inspected` is the card whose details are shown with it. */
  | { type: 'show'; view: View; inspected?: string }
  | { type: 'refresh' }
  /** The webview stores it, and the editor gives it back after a reload of the window. */
  | { type: 'keep'; kept: unknown }
  | { type: 'state'; state: HostState };
