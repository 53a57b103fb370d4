import path from 'node:path';
import * as z from 'zod';
import { oneLine } from '../../../server/src/model/text';
import { cardId, cardName, DEFAULT_VIEW, MAX_DEPTH, type View } from '../../../server/src/model/view';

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
  const json = text.replace(/^\uFEFF/, '');
  let content: unknown;
  try {
    content = JSON.parse(json);
  } catch (error) {
    throw refusal(syntaxFault(json, error as SyntaxError));
  }
  const { formatVersion } = Object(content) as { formatVersion?: unknown };
  if (typeof formatVersion === 'number' && formatVersion > FORMAT_VERSION) {
    throw refusal(`its format ${formatVersion} needs a newer version of Talend Lineage`);
  }
  const { data, error } = shape().safeParse(content, { reportInput: true });
  if (!data) throw refusal(valueFault(error.issues[0] as z.core.$ZodIssue));
  const { source, focus, selected, inside, depth, direction, influences } = data;
  const folder = data.folder?.replaceAll('\\', '/');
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

/** V8 gives either a position or the character that it met. */
function syntaxFault(text: string, { message }: SyntaxError): string {
  if (!text.trim()) return 'it is empty';
  const lineAt = (offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;
  const conflict = text.search(/^<{7} /m);
  if (conflict >= 0) return `it has a merge conflict at line ${lineAt(conflict)}`;
  const position = /JSON at position (\d+)/.exec(message)?.[1];
  const token = /^Unexpected token '(.)'/u.exec(message)?.[1];
  return `it is not valid JSON${position ? ` at line ${lineAt(Number(position))}` : token ? ` at a "${token}"` : ''}`;
}

function valueFault({ path: keys, input, message }: z.core.$ZodIssue): string {
  const key = keys.join('.') || 'content';
  if (input === undefined) return `its ${key} is missing`;
  return `its ${key} is ${oneLine(JSON.stringify(input), 60)} (${message.replace(/^.*?: /, '')})`;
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
    influences: z.boolean().default(true),
    selected: name.extend({ column: z.string().optional() }).optional(),
    expanded: z
      .array(name.extend({ direction: z.enum(['upstream', 'downstream']), times: z.int().min(1) }))
      .default([]),
    unfolded: z.array(name).default([]),
  });
}
