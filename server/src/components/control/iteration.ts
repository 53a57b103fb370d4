import { hole, mapText, render, text, textOf, withWildcards, type Value } from '../../java/value';
import type { Listing } from '../../model/dataset';
import type { Step } from '../../model/step';
import { isBlank, joinPath, split, withPieces, type NamePart } from '../../naming/name-part';
import { isSecretName } from '../../talend/secrets';
import type { ComponentContext, Handler } from '../context/index';
import { throughStep, use } from '../flow';

/** Components that run a subjob several times, and the globals that they set for each round. */
export const ITERATION: Record<string, Handler> = {
  tFlowToIterate: flowToIterate,
  tForeach(context) {
    const { settings, java } = context;
    const rounds = settings.cells('VALUES', 'VALUE').map((code) => ({ CURRENT_VALUE: java.evaluate(code) }));
    iterate(context, rounds);
  },
  tFileList: (context) => listFiles(context, context.settings.part('DIRECTORY')),
  tFTPFileList: (context) => listFiles(context, context.settings.part('REMOTEDIR')),
  tS3List: listObjects,
  tGSList: listObjects,
  tWaitForFile(context) {
    const { settings, flows } = context;
    const path = valueOf(joinPath(settings.part('DIRECTORY'), masked(settings.part('FILEMASK'))));
    iterate(context, [{ CREATED_FILE: path, PRESENT_FILE: path, UPDATED_FILE: path, FILENAME: path }]);
    flows.passOn();
  },
  tCreateTemporaryFile({ settings, java }) {
    const name = [...(settings.isOn('USE_PREFIX') ? settings.part('PREFIX').pieces : []), ...hole('runtime').pieces];
    const folder = settings.isOn('USE_DEFAULT_DIR') ? hole('runtime').pieces : settings.part('DIRECTORY').pieces;
    java.publishPaths({ FILEPATH: withPieces(settings.part('DIRECTORY'), [...folder, ...text('/'), ...name]) });
  },
};

/** A file mask, or `*` where there is none. */
export function masked(mask: NamePart, { isRegex = false } = {}): NamePart {
  // A regular expression such as `sales_.*\.csv` becomes the mask `sales_*.csv`.
  const pieces = isRegex ? mapText(mask.pieces, asMask) : mask.pieces;
  return withPieces(mask, withWildcards(isBlank(mask) ? text('*') : pieces));
}

function asMask(pattern: string): string {
  return pattern
    .replace(/^\^|\$$/g, '')
    .replace(/(?:\.|\\[dw]|\[[^\]]*\])(?:[*+]|\{[\d,]+\})/g, '*')
    .replace(/\\(.)/g, '$1');
}

function flowToIterate(context: ComponentContext): void {
  const { node, walk, settings, flows, steps, java } = context;
  const { main } = flows;
  const row = node.scope.prefix + (flows.inputs[0]?.link.label ?? '');
  const globals =
    settings.value('DEFAULT_MAP') === 'false'
      ? settings.table('MAP').map(({ KEY: key, VALUE: column }) => ({
          key: render(java.evaluate(key).pieces),
          field: main.field(column),
        }))
      : main.fields.map((field) => ({ key: `${row}.${field.column.name}`, field }));
  const entries = globals.flatMap(({ key, field }) => (field ? [steps.make(key, use(field))] : []));
  // Rows that the job lists, as in a tFixedFlowInput, are followed one by one, unless something filters them.
  const isFiltered = main.influences.some(({ kind }) => kind !== 'sort');
  const count = isFiltered ? 1 : Math.max(1, ...entries.map((step) => walk.literalRows.get(step)?.length ?? 1));
  const valueIn = (round: number, step: Step): Value =>
    isSecretName(step.label) ? throughStep(hole('secret'), step) : steps.valueOf(step, count > 1 ? round : undefined);
  context.iteration = {
    rounds: Array.from({ length: count }, (_, at) => new Map(entries.map((step) => [step.label, valueIn(at, step)]))),
    influences: main.influences.filter(({ kind }) => kind === 'filter' || kind === 'join'),
  };
  flows.passOn();
}

function listFiles(context: ComponentContext, folder: NamePart): void {
  const { settings } = context;
  const isRegex = settings.value('GLOBEXPRESSIONS') === 'false';
  const masks = settings.cells('FILES', 'FILEMASK').map((code) => settings.partOf(code));
  const listing: Listing = {
    hasSubfolders: settings.isOn('INCLUDSUBDIR'),
    ignoresCase: settings.value('CASE_SENSITIVE') === 'NO',
    excluded: settings.isOn('IFEXCLUDE') ? excludedMasks(settings.part('EXCLUDEFILEMASK'), { isRegex }) : [],
  };
  const listed = ({ pieces }: NamePart, own: Listing): Value => ({
    // A value known only at run time stays the same object, by which `identityOf` tells it from others.
    pieces: pieces.map((piece) =>
      piece.kind === 'hole' && piece.reason === 'runtime' ? piece : { ...piece, listing: own },
    ),
    uses: [],
  });
  const rounds = (masks.length > 0 ? masks : [withPieces(folder, '')]).map((each) => {
    const mask = masked(each, { isRegex });
    const extension = split(mask, /\.(?<extension>[^.]*)$/d)?.extension;
    return {
      CURRENT_FILE: listed(mask, { ...listing, hasSubfolders: false }),
      CURRENT_FILEPATH: listed(joinPath(folder, mask), listing),
      CURRENT_FILEDIRECTORY: listed(folder, listing),
      CURRENT_FILEEXTENSION: extension ? valueOf(extension) : hole('runtime'),
    };
  });
  iterate(context, rounds);
}

/** A regular expression counts only where a mask says just the same, so that no file is left out wrongly. */
function excludedMasks(setting: NamePart, { isRegex }: { isRegex: boolean }): string[] {
  const all = textOf(valueOf(setting))?.split(',') ?? [];
  return isRegex ? all.filter((each) => /^(?:[\w-]|\\\.|\.\*)+$/.test(each)).map(asMask) : all;
}

function listObjects(context: ComponentContext): void {
  const { settings, java } = context;
  const listsAll = settings.isOn('LISTALL') || settings.value('LIST_IN_BUCKET_LIST') === 'false';
  const rounds = settings.table(listsAll ? '' : 'BUCKETS').map((row) => {
    const prefix = settings.partOf(row.OBJECT_PREFIX).pieces;
    return {
      CURRENT_BUCKET: java.evaluate(row.BUCKET_NAME),
      CURRENT_KEY: { pieces: withWildcards([...prefix, ...text('*')]), uses: [] },
    };
  });
  iterate(context, rounds);
}

function iterate(context: ComponentContext, rounds: Record<string, Value>[]): void {
  const prefixed = rounds.map(
    (round) => new Map(Object.entries(round).map(([key, value]) => [`${context.name}_${key}`, value])),
  );
  context.iteration = { rounds: prefixed, influences: [] };
}

function valueOf({ pieces }: NamePart): Value {
  return { pieces, uses: [] };
}
