import { hole, render, text, withWildcards, type Piece, type Value } from '../../java/value';
import { firstSet, isBlank, joinPath, split, withPieces, type NamePart } from '../../naming/name-part';
import { isSecretName } from '../../talend/secrets';
import { literalRows, throughStep, valueOfColumn } from '../flow';
import { cells } from '../passing';
import { describeRun } from '../rows/generators';
import type { Handler, Site } from '../site';

/** Components that run a subjob several times, and the globals that they set for each round. */
export const ITERATION: Record<string, Handler> = {
  tFlowToIterate: flowToIterate,
  tForeach: (site) =>
    iterate(
      site,
      cells(site, 'VALUES', 'VALUE').map((code) => ({ CURRENT_VALUE: site.evaluate(code) })),
    ),
  tFileList: (site) => listFiles(site, site.part('DIRECTORY')),
  tFTPFileList: (site) => listFiles(site, site.part('REMOTEDIR')),
  tS3List: listObjects,
  tGSList: listObjects,
  tWaitForFile(site) {
    const path = valueOf(joinPath(site.part('DIRECTORY'), masked(site.part('FILEMASK'))));
    iterate(site, [{ CREATED_FILE: path, PRESENT_FILE: path, UPDATED_FILE: path, FILENAME: path }]);
    describeRun(site);
  },
  tCreateTemporaryFile(site) {
    const name = [...(site.settings.isOn('USE_PREFIX') ? site.part('PREFIX').pieces : []), ...hole('runtime').pieces];
    const folder = site.settings.isOn('USE_DEFAULT_DIR') ? hole('runtime').pieces : site.part('DIRECTORY').pieces;
    site.world.publishPaths({ FILEPATH: withPieces(site.part('DIRECTORY'), [...folder, ...text('/'), ...name]) });
  },
};

/** A file mask, or `*` where there is none. */
export function masked(mask: NamePart, isPattern = false): NamePart {
  // Of a regular expression, the usual `.*` and `\.` still read well as a mask.
  const pieces = isPattern
    ? mask.pieces.map((piece): Piece => (piece.kind === 'text' ? { ...piece, text: asMask(piece.text) } : piece))
    : mask.pieces;
  return withPieces(mask, withWildcards(isBlank(mask) ? text('*') : pieces));
}

function asMask(pattern: string): string {
  return pattern
    .replace(/^\^|\$$/g, '')
    .replace(/(?:\.|\\[dw]|\[[^\]]*\])(?:[*+]|\{[\d,]+\})/g, '*')
    .replace(/\\(.)/g, '$1');
}

function flowToIterate(site: Site): void {
  const { main, settings, node } = site;
  const row = node.scope.prefix + (site.inputs[0]?.link.label ?? '');
  const globals =
    settings.value('DEFAULT_MAP') === 'false'
      ? settings.table('MAP').map(({ KEY: key, VALUE: column }) => ({
          key: render(site.evaluate(key).pieces),
          field: main.field(column?.text ?? ''),
        }))
      : main.fields.map((field) => ({ key: `${row}.${field.column.name}`, field }));
  const steps = globals.flatMap(({ key, field }) =>
    field ? [site.step(key, [{ step: field.step, kind: 'identity' }])] : [],
  );
  // Rows that the job spells out are followed one by one, unless something filters them.
  const count = main.influences.some(({ kind }) => kind !== 'sort')
    ? 1
    : Math.max(1, ...steps.map((step) => literalRows.get(step)?.length ?? 1));
  const rounds = Array.from({ length: count }, (_, index) => {
    const values = steps.map((step) =>
      isSecretName(step.label) ? throughStep(hole('secret'), step) : valueOfColumn(step, count > 1 ? index : undefined),
    );
    return new Map(steps.map((step, position) => [step.label, values[position] as Value]));
  });
  site.iteration = { rounds, influences: main.influences.filter(({ kind }) => kind === 'filter' || kind === 'join') };
  describeRun(site);
}

function listFiles(site: Site, folder: NamePart): void {
  const isPattern = site.settings.value('GLOBEXPRESSIONS') === 'false';
  const masks = cells(site, 'FILES', 'FILEMASK').map((code) => site.partOf(code));
  const rounds = (masks.length > 0 ? masks : [withPieces(folder, '')]).map((each) => {
    const mask = masked(each, isPattern);
    const extension = split(mask, /\.(?<extension>[^.]*)$/d)?.extension;
    return {
      CURRENT_FILE: valueOf(mask),
      CURRENT_FILEPATH: valueOf(joinPath(folder, mask)),
      CURRENT_FILEDIRECTORY: valueOf(folder),
      CURRENT_FILEEXTENSION: extension ? valueOf(extension) : hole('runtime'),
    };
  });
  iterate(site, rounds);
}

function listObjects(site: Site): void {
  const listsAll = site.settings.isOn('LISTALL') || site.settings.value('LIST_IN_BUCKET_LIST') === 'false';
  const rounds = site.settings.table(listsAll ? '' : 'BUCKETS').map((row) => {
    const prefix = firstSet(site.partOf(row.OBJECT_PREFIX))?.pieces ?? [];
    return {
      CURRENT_BUCKET: site.evaluate(row.BUCKET_NAME),
      CURRENT_KEY: { pieces: withWildcards([...prefix, ...text('*')]), uses: [] },
    };
  });
  iterate(site, rounds);
}

function iterate(site: Site, rounds: Record<string, Value>[]): void {
  const prefixed = rounds.map(
    (round) => new Map(Object.entries(round).map(([key, value]) => [`${site.name}_${key}`, value])),
  );
  site.iteration = { rounds: prefixed, influences: [] };
}

function valueOf({ pieces }: NamePart): Value {
  return { pieces, uses: [] };
}
