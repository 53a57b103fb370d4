import { text, textOf, withWildcards } from '../../java/value';
import type { Dataset, Lifecycle } from '../../model/dataset';
import { joinPath, split, withPieces, type NamePart } from '../../naming/name-part';
import { nameFile, nameHadoopFile } from '../../naming/paths';
import type { ComponentContext, Handler } from '../context/index';
import { connectionOwner } from '../context/session';
import { use } from '../flow';
import { treeColumns } from '../rows/reshaping';

const WRITTEN_FORMATS =
  'Delimited Excel Positional Raw XML JSON Properties LDIF ARFF Parquet MSDelimited MSPositional MSXML'.split(' ');
const READ_FORMATS = [...WRITTEN_FORMATS, 'FullRow', 'Regex', 'Mail'];

/** Readers and writers of files. A file's columns are its schema's labels, and a sheet is no dataset of its own. */
export const FILES: Record<string, Handler> = {
  ...Object.fromEntries(READ_FORMATS.map((format) => [`tFileInput${format}`, readFile])),
  ...Object.fromEntries(WRITTEN_FORMATS.map((format) => [`tFileOutput${format}`, writeFile])),
  tApacheLogInput: readFile,
  tHDFSInput: readFile,
  tHDFSOutput: writeFile,
  tAdvancedFileOutputXML: writeFile,
  tPivotToColumnsDelimited: writePivot,
  tFileRowCount: (context) => context.datasets.read(fileOf(context)),
};

export function hadoopFile(context: ComponentContext, path: NamePart): Dataset {
  const { walk, settings, naming } = context;
  const storage = settings.isOn('DEFINE_STORAGE_CONFIGURATION')
    ? context.find(settings.value('STORAGE_CONFIGURATION'))
    : undefined;
  const owner = storage ? walk.contextOf(storage) : connectionOwner(context);
  return owner.settings.has('FS_DEFAULT_NAME')
    ? nameHadoopFile(naming, owner.settings.part('FS_DEFAULT_NAME'), path)
    : nameFile(naming, path);
}

function readFile(context: ComponentContext): void {
  const { component, walk, settings, flows, datasets } = context;
  if (flows.isUnlinked) return;
  const dataset = fileOf(context);
  datasets.readRecords(dataset);
  const { type } = component;
  if (type !== 'tFileInputDelimited' && type !== 'tFileInputProperties') return;
  const setting = (name: string): string | undefined => textOf(settings.evaluate(name));
  walk.fileLayouts.set(dataset, {
    path: settings.part('FILENAME'),
    separator: type === 'tFileInputDelimited' ? setting('FIELDSEPARATOR') || ';' : undefined,
    headerLines: Number(setting('HEADER')) || 0,
    columns: flows.columns.map(({ name }) => name),
  });
}

function writeFile(context: ComponentContext): void {
  const { component, settings, flows, datasets } = context;
  if (flows.inputs.length === 0) return;
  const appends = settings.isOn('APPEND', 'APPEND_FILE', 'MERGE') || settings.value('FILE_ACTION') === 'APPEND';
  const dataset = component.type === 'tFileOutputDelimited' ? delimitedFile(context, { appends }) : fileOf(context);
  const lifecycle: Lifecycle | undefined = appends ? undefined : 'OVERWRITE';
  if (component.type.startsWith('tFileOutputMS')) {
    for (const flow of flows.incoming) {
      datasets.writeRecords(dataset, { flow, columns: flow.fields.map(({ column }) => column), lifecycle });
    }
    return;
  }
  const linked = component.type === 'tAdvancedFileOutputXML' ? treeColumns(context) : undefined;
  const columns = linked && flows.columns.filter(({ name }) => linked.has(name));
  datasets.writeRecords(dataset, { columns, lifecycle });
}

/** Splitting `out.csv` gives `out0.csv`, `out1.csv` and so on. Compressing it gives `out.zip`. */
function delimitedFile(context: ComponentContext, { appends = false }): Dataset {
  const { settings, naming, java } = context;
  if (settings.isOn('USESTREAM')) return fileOf(context);
  const path = settings.part('FILENAME');
  java.publishPaths({ FILE_NAME: path });
  const isSplit = settings.isOn('SPLIT');
  if (!isSplit && (appends || !settings.isOn('COMPRESS'))) return fileOf(context);
  const { stem = path, extension } = split(path, /^(?<stem>[^]*)(?<extension>\.[^./\\]*)$/d) ?? {};
  const ending = isSplit ? [...withWildcards(text('*')), ...(extension?.pieces ?? [])] : text('.zip');
  return nameFile(naming, withPieces(path, [...stem.pieces, ...ending]));
}

/** The pivoted columns are named by the data, so one `*` stands for them. */
function writePivot(context: ComponentContext): void {
  const { settings, flows, steps, datasets, report } = context;
  const { main } = flows;
  const keys = settings.cells('GROUPBYS', 'INPUT_COLUMN');
  const uses = [
    ...use(main.field(settings.value('AGGREGATION_COLUMN')), 'aggregation'),
    ...use(main.field(settings.value('PIVOT_COLUMN')), 'conditional'),
  ];
  const message = 'The pivoted columns are named by the data, so * stands for all of them.';
  const gaps = [report.assumed('dynamic-schema', message)];
  datasets.writeRecords(fileOf(context), {
    columns: flows.columns.filter(({ name }) => keys.some((key) => key?.text === name)),
    extra: [{ name: '*', step: steps.make('*', uses, { gaps }) }],
    influences: flows.influenceOf('group', keys),
    lifecycle: 'OVERWRITE',
  });
}

function fileOf(context: ComponentContext): Dataset {
  const { settings, naming } = context;
  if (settings.isOn('USEURL')) return nameFile(naming, settings.part('URLPATH'));
  if (!settings.isOn('USESTREAM')) return hadoopFile(context, settings.part('FILENAME', 'FILE_NAME'));
  const stream = settings.part('STREAMNAME');
  // A stream whose file we cannot tell is named after its component, so that two such streams are not one dataset.
  const isNameless = stream.pieces.every(({ kind }) => kind === 'hole');
  return nameFile(naming, isNameless ? joinPath(withPieces(stream, context.name), stream) : stream);
}
