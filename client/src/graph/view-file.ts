import path from 'node:path';
import { z } from 'zod';
import { cardId, cardName, DEFAULT_VIEW, MAX_DEPTH, type View } from '../../../server/src/graph/picture/view';

export const VIEW_FILE_ENDING = '.talend-view.json';
const FORMAT_VERSION = 1;

/** An export's folder is absolute here, and relative to the view file in it. Marquez's address is the user's own. */
export type SourceChoice = { kind: 'workspace' } | { kind: 'marquez' } | { kind: 'export'; folder: string };

export interface SavedView {
  view: View;
  source: SourceChoice;
}

/** Throws if the file would hold a path that means nothing on another machine. */
export function writeViewFile(file: string, { view, source }: SavedView): string {
  const { focus, selected, inside, depth, direction, influences } = view;
  const folder = source.kind === 'export' ? path.relative(path.dirname(file), source.folder) || '.' : undefined;
  if (folder && path.isAbsolute(folder))
    throw new Error('The view file must be on the same drive as the export folder.');
  const content: z.input<ReturnType<typeof shape>> = {
    formatVersion: FORMAT_VERSION,
    source: source.kind,
    folder: folder?.replaceAll(path.sep, '/'),
    focus: focus === undefined ? undefined : cardName(focus),
    inside,
    depth,
    direction,
    influences,
    selected: selected && { ...cardName(selected.card), column: selected.row },
    expanded: view.expanded.map(({ card, ...rest }) => ({ ...cardName(card), ...rest })),
    unfolded: view.unfolded.toSorted().map(cardName),
  };
  return `${JSON.stringify(content, undefined, 2)}\n`;
}

/** Throws, with a message that names the file and the cause. */
export function readViewFile(file: string, text: string): SavedView {
  const refusal = (cause: string): Error => new Error(`${path.basename(file)} cannot be shown: ${cause}.`);
  let content: unknown;
  try {
    content = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    throw refusal(text.trim() ? 'it is not valid JSON' : 'it is empty');
  }
  const { formatVersion } = Object(content) as { formatVersion?: unknown };
  if (typeof formatVersion === 'number' && formatVersion > FORMAT_VERSION) {
    throw refusal(`its format ${formatVersion} needs a newer version of Talend Lineage`);
  }
  const { data, error } = shape().safeParse(content);
  if (!data) throw refusal(`its ${error.issues[0]?.path.join('.') || 'content'} is missing or wrong`);
  const { source, folder, focus, selected, inside, depth, direction, influences } = data;
  if (source === 'export' && folder === undefined) throw refusal('its folder is missing');
  const idOf = (name: NonNullable<typeof focus>): string => cardId(name.kind, name);
  return {
    source:
      source === 'export' ? { kind: source, folder: path.resolve(path.dirname(file), folder ?? '') } : { kind: source },
    view: {
      focus: focus && idOf(focus),
      inside,
      depth,
      direction,
      influences,
      selected: selected && { card: idOf(selected), row: selected.column },
      expanded: data.expanded.map((each) => ({ card: idOf(each), direction: each.direction, times: each.times })),
      unfolded: data.unfolded.map(idOf),
    },
  };
}

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- The shape is the type.
function shape() {
  const name = z.object({
    kind: z.enum(['dataset', 'job', 'component']),
    namespace: z.string().default(''),
    name: z.string(),
  });
  return z.object({
    formatVersion: z.literal(FORMAT_VERSION),
    source: z.enum(['workspace', 'export', 'marquez']).default('workspace'),
    folder: z.string().optional(),
    focus: name.optional(),
    inside: z.boolean().default(DEFAULT_VIEW.inside),
    depth: z.int().min(1).max(MAX_DEPTH).default(DEFAULT_VIEW.depth),
    direction: z.enum(['upstream', 'downstream', 'both']).default(DEFAULT_VIEW.direction),
    influences: z.boolean().default(DEFAULT_VIEW.influences),
    selected: name.extend({ column: z.string().optional() }).optional(),
    expanded: z
      .array(name.extend({ direction: z.enum(['upstream', 'downstream']), times: z.int().min(1) }))
      .default([]),
    unfolded: z.array(name).default([]),
  });
}
