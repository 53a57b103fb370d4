import { text, textOf, withWildcards } from '../../java/value';
import type { Dataset, Lifecycle } from '../../model/dataset';
import { isBlank, joinPath, split, withPieces, type NamePart } from '../../naming/name-part';
import { nameAzureBlob, nameFile, nameHadoopFile, nameObject } from '../../naming/paths';
import type { Column } from '../../talend/item';
import { readerOf, writerOf } from '../context/datasets';
import type { ComponentContext, Handler } from '../context/index';
import { connectionOwner } from '../context/session';
import { masked } from '../control/iteration';
import { allOf, declared, type Declaration } from '../declaration';
import { use } from '../flow';
import { treeColumns } from '../rows/reshaping';

const WRITTEN_FORMATS = 'Delimited Excel Positional Raw XML JSON Properties LDIF ARFF EBCDIC Parquet ORC'.split(' ');
const MULTI_SCHEMA_FORMATS = ['MSDelimited', 'MSPositional', 'MSXML'];
const READ_FORMATS = [...WRITTEN_FORMATS, ...MULTI_SCHEMA_FORMATS, 'FullRow', 'Regex'];
const STREAMED_FORMATS = ['Delimited', 'Positional', 'XML', 'JSON', 'FullRow', 'Regex', 'Parquet'];

const WRITER: Declaration = {
  shownIf: {
    SPLIT: { USESTREAM: false, INPUT_IS_DOCUMENT: false },
    COMPRESS: { APPEND: false, SPLIT: false },
    DOCUMENT_COL: { INPUT_IS_DOCUMENT: true },
    'KEYCOLUMN VALUECOLUMN': { TYPEFILE: /SEQUENCE/ },
    FILE_ACTION: { TYPEFILE: /^(?!SEQUENCE)/ },
  },
  notFollowed: [
    {
      when: { CHANGETYPE: /modify|delete|modrdn/i },
      message: 'The file lists changes to entries, and which columns a change holds is not followed.',
      columns: 'assumed',
    },
  ],
};

const named = (prefix: string, formats: string[]): string => formats.map((format) => prefix + format).join(' ');
const writer = declared(WRITER, writeFile);
const IN_DATA_LAKE: Declaration = { needsOneOf: ['configuration.dataSet.blobPath'] };

/** Readers and writers of files. A file's columns are its schema's labels, and a sheet is no dataset of its own. */
export const FILES: Record<string, Handler> = {
  ...allOf(`${named('tFileInput', READ_FORMATS)} ${named('tFileStreamInput', STREAMED_FORMATS)}`, readFile),
  ...allOf('tApacheLogInput tHDFSInput tAvroInput tS3Input', readFile),
  ...allOf(named('tFileOutput', WRITTEN_FORMATS), writer),
  ...allOf('tHDFSOutput tHDFSOutputRaw tAdvancedFileOutputXML tAvroOutput tS3Output tRSSOutput', writer),
  ...allOf(named('tFileOutput', MULTI_SCHEMA_FORMATS), writeSchemas),
  tFileInputMail: readMail,
  tPivotToColumnsDelimited: writePivot,
  ...allOf('tFileRowCount tHDFSRowCount', (context) => {
    context.datasets.read(fileOf(context));
    context.flows.passOn();
  }),
  AzureAdlsGen2Input: declared(IN_DATA_LAKE, readerOf(dataLakePath)),
  AzureAdlsGen2Output: declared(IN_DATA_LAKE, writerOf(dataLakePath)),
};

/** A path on the file system that the component, its connection or its storage configuration names. */
export function hadoopFile(context: ComponentContext, path: NamePart): Dataset {
  const { walk, settings, naming, report, steps } = context;
  const storage = settings.isOn('DEFINE_STORAGE_CONFIGURATION')
    ? context.find(settings.value('STORAGE_CONFIGURATION'))
    : undefined;
  const owner = storage ? walk.contextOf(storage) : connectionOwner(context);
  if (owner.settings.has('FS_DEFAULT_NAME'))
    return nameHadoopFile(naming, owner.settings.part('FS_DEFAULT_NAME'), path);
  if (!storage || split(path, /^\w{2,}:\/\/(?<rest>)/d)) return nameFile(naming, path);
  const scheme = /^t(S3|GS)Configuration$/.exec(owner.type)?.[1]?.toLowerCase();
  if (scheme && owner.settings.has('BUCKET_NAME'))
    return nameObject(naming, scheme, owner.settings.part('BUCKET_NAME'), path);
  const message = `The file lies on the storage that ${owner.name} configures, whose address is not followed.`;
  steps.markAll(report.assumed('unsupported-setting', message, path.place));
  return nameHadoopFile(naming, owner.settings.partOf(undefined), path);
}

export function allIn(folder: NamePart): NamePart {
  return joinPath(folder, masked(withPieces(folder, '')));
}

function readFile(context: ComponentContext): void {
  const { type, walk, settings, flows, datasets, java } = context;
  if (flows.isUnlinked) return;
  const dataset = fileOf(context);
  datasets.readRecords(dataset);
  if (type === 'tFileInputRaw') java.publishPaths({ FILENAME_PATH: settings.part('FILENAME') });
  if (type !== 'tFileInputDelimited' && type !== 'tFileInputProperties') return;
  const setting = (name: string): string | undefined => textOf(settings.evaluate(name));
  walk.fileLayouts.set(dataset, {
    path: settings.part('FILENAME'),
    separator: type === 'tFileInputDelimited' ? setting('FIELDSEPARATOR') || ';' : undefined,
    headerLines: Number(setting('HEADER')) || 0,
    columns: flows.columns.map(({ name }) => name),
  });
}

/** Besides giving a row, it saves the message's attachments as files. */
function readMail(context: ComponentContext): void {
  const { settings, flows, datasets, naming, java } = context;
  if (flows.isUnlinked) return;
  const message = fileOf(context);
  datasets.readRecords(message);
  const folder = settings.part('ATTACHMENT_PATH');
  if (isBlank(folder)) return;
  datasets.write(nameFile(naming, allIn(folder)), { sources: [message] });
  java.publishPaths({ EXPORTED_FILE_PATH: allIn(folder) });
}

function writeFile(context: ComponentContext): void {
  const { settings, flows, datasets, java } = context;
  if (flows.inputs.length === 0) return;
  const appends = settings.isOn('APPEND', 'APPEND_FILE', 'MERGE') || settings.value('FILE_ACTION') === 'APPEND';
  const lifecycle: Lifecycle | undefined = appends ? undefined : 'OVERWRITE';
  if (settings.has('FILENAME') && !settings.isOn('USESTREAM')) {
    java.publishPaths({ FILE_NAME: settings.part('FILENAME'), FILENAME_PATH: settings.part('FILENAME') });
  }
  const columns = writtenColumns(context);
  for (const dataset of writtenFiles(context)) datasets.writeRecords(dataset, { columns, lifecycle });
}

/** Undefined where the whole schema is written. */
function writtenColumns(context: ComponentContext): Column[] | undefined {
  const { type, settings, flows } = context;
  const chosen = ['DOCUMENT_COL', 'KEYCOLUMN', 'VALUECOLUMN'].map((name) => settings.value(name)).filter(Boolean);
  const names = type === 'tAdvancedFileOutputXML' ? treeColumns(context) : chosen.length > 0 && new Set(chosen);
  return names ? flows.columns.filter(({ name }) => names.has(name)) : undefined;
}

/** Splitting `out.csv` gives `out0.csv`, `out1.csv` and so on. Compressing it gives `out.zip`. */
function writtenFiles(context: ComponentContext): Dataset[] {
  const { type, settings, naming } = context;
  // A Spark job writes a folder of parts, and can then merge them into one file.
  if (settings.isOn('MERGE_RESULT')) {
    const merged = hadoopFile(context, settings.part('MERGE_PATH'));
    return settings.isOn('REMOVE_FILE') ? [merged] : [fileOf(context), merged];
  }
  const isZipped = settings.isOn('COMPRESS') && /^tFileOutput(?:Delimited|Positional)$/.test(type);
  const isSplit = settings.isOn('SPLIT');
  if ((!isSplit && !isZipped) || settings.isOn('USESTREAM') || !settings.has('FILENAME')) return [fileOf(context)];
  const path = settings.part('FILENAME');
  const { stem = path, extension } = split(path, /^(?<stem>[^]*)(?<extension>\.[^./\\]*)$/d) ?? {};
  const ending = isSplit ? [...withWildcards(text('*')), ...(extension?.pieces ?? [])] : text('.zip');
  return [nameFile(naming, withPieces(path, [...stem.pieces, ...ending]))];
}

/** Each link brings one kind of record. In an XML tree, a leaf names its link and its column: `row2:city`. */
function writeSchemas(context: ComponentContext): void {
  const { type, flows, datasets } = context;
  const linked = type === 'tFileOutputMSXML' ? treeColumns(context) : new Set();
  for (const edge of flows.inputs) {
    const flow = flows.on(edge);
    const columns = flow.fields
      .map(({ column }) => column)
      .filter(({ name }) => linked.size === 0 || linked.has(`${edge.link.label}:${name}`));
    datasets.writeRecords(fileOf(context), { flow, columns, lifecycle: 'OVERWRITE' });
  }
}

/** The pivoted columns are named by the data, so one `*` stands for them. */
function writePivot(context: ComponentContext): void {
  const { settings, flows, steps, datasets, report } = context;
  const masking = /count/i.test(settings.value('AGGREGATION_FUNCTION'));
  const keys = settings.cells('GROUPBYS', 'INPUT_COLUMN');
  const uses = [
    ...use(flows.named(settings.text('AGGREGATION_COLUMN')), 'aggregation', { masking }),
    ...use(flows.named(settings.text('PIVOT_COLUMN')), 'conditional'),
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
  // The setting holds the bucket and the folder in it.
  if (settings.has('S3_BUCKET')) return nameObject(naming, 's3', settings.part('S3_BUCKET'), settings.part());
  if (!settings.isOn('USESTREAM')) return hadoopFile(context, settings.part('FILENAME', 'FILE_NAME', 'FOLDER'));
  const stream = settings.part('STREAMNAME');
  // A stream whose file we cannot tell is named after its component, so that two such streams are not one dataset.
  const isNameless = stream.pieces.every(({ kind }) => kind === 'hole');
  return nameFile(naming, isNameless ? joinPath(withPieces(stream, context.name), stream) : stream);
}

function dataLakePath(context: ComponentContext): Dataset {
  const { settings, naming } = context;
  const account = connectionOwner(context).settings.configurationPart('dataSet.connection.accountName', 'accountName');
  const [container, path] = [
    settings.configurationPart('dataSet.filesystem'),
    settings.configurationPart('dataSet.blobPath'),
  ];
  return nameAzureBlob(naming, 'abfss', account, container, path);
}
