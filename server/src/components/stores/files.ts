import { text, textOf, withWildcards } from '../../java/value';
import type { Dataset, Lifecycle } from '../../model/dataset';
import { joinPath, split, withPieces, type NamePart } from '../../naming/name-part';
import { nameFile, nameHadoopFile } from '../../naming/paths';
import { connectionSite } from '../existing-connection';
import { use } from '../flow';
import { cells, influenceOf } from '../passing';
import { isStray, readRecords, writeRecords } from '../records';
import { treeColumns } from '../rows/reshaping';
import type { Handler, Site } from '../site';

const READ_FORMATS = [
  'Delimited',
  'Excel',
  'Positional',
  'Raw',
  'FullRow',
  'Regex',
  'XML',
  'JSON',
  'Properties',
  'LDIF',
  'ARFF',
  'Mail',
  'Parquet',
  'MSDelimited',
  'MSPositional',
  'MSXML',
];
const WRITTEN_FORMATS = [
  'Delimited',
  'Excel',
  'Positional',
  'Raw',
  'XML',
  'JSON',
  'Properties',
  'LDIF',
  'ARFF',
  'Parquet',
  'MSDelimited',
  'MSPositional',
  'MSXML',
];

/** Readers and writers of files. A file's columns are its schema's labels, and a sheet is no dataset of its own. */
export const FILES: Record<string, Handler> = {
  ...Object.fromEntries(READ_FORMATS.map((format) => [`tFileInput${format}`, readFile])),
  ...Object.fromEntries(WRITTEN_FORMATS.map((format) => [`tFileOutput${format}`, writeFile])),
  tApacheLogInput: readFile,
  tHDFSInput: readFile,
  tHDFSOutput: writeFile,
  tAdvancedFileOutputXML: writeFile,
  tPivotToColumnsDelimited: writePivot,
  tFileRowCount: (site) => site.read(fileOf(site)),
};

export interface TextFileLayout {
  path: NamePart;
  /** Absent for a properties file. */
  separator?: string;
  headerLines: number;
  columns: string[];
}

/** How each reader splits its file, in case the rows end up in a tContextLoad, here or in a caller. */
export const textFileLayouts = new WeakMap<Dataset, TextFileLayout>();

export function hadoopFile(site: Site, path: NamePart): Dataset {
  const storage = site.settings.isOn('DEFINE_STORAGE_CONFIGURATION')
    ? site.find(site.settings.value('STORAGE_CONFIGURATION'))
    : undefined;
  const owner = storage ? site.run.siteOf(storage) : connectionSite(site);
  return owner.settings.has('FS_DEFAULT_NAME')
    ? nameHadoopFile(site, owner.part('FS_DEFAULT_NAME'), path)
    : nameFile(site, path);
}

function readFile(site: Site): void {
  if (isStray(site)) return;
  const dataset = fileOf(site);
  readRecords(site, dataset);
  const { type } = site.component;
  if (type !== 'tFileInputDelimited' && type !== 'tFileInputProperties') return;
  const setting = (name: string): string | undefined => textOf(site.evaluate(site.settings.text(name)));
  textFileLayouts.set(dataset, {
    path: site.part('FILENAME'),
    separator: type === 'tFileInputDelimited' ? setting('FIELDSEPARATOR') || ';' : undefined,
    headerLines: Number(setting('HEADER')) || 0,
    columns: site.columns.map(({ name }) => name),
  });
}

function writeFile(site: Site): void {
  if (site.inputs.length === 0) return;
  const { settings, component } = site;
  const appends =
    ['APPEND', 'APPEND_FILE', 'MERGE'].some((name) => settings.isOn(name)) ||
    settings.value('FILE_ACTION') === 'APPEND';
  const dataset = component.type === 'tFileOutputDelimited' ? delimitedFile(site, appends) : fileOf(site);
  const lifecycle: Lifecycle | undefined = appends ? undefined : 'OVERWRITE';
  if (component.type.startsWith('tFileOutputMS')) {
    for (const flow of site.inputs.map((edge) => site.run.flowOf(edge))) {
      writeRecords(site, dataset, { flow, columns: flow.fields.map(({ column }) => column), lifecycle });
    }
    return;
  }
  const linked = component.type === 'tAdvancedFileOutputXML' ? treeColumns(site) : undefined;
  writeRecords(site, dataset, { columns: linked && site.columns.filter(({ name }) => linked.has(name)), lifecycle });
}

/** Splitting numbers the files before their extension, and compressing replaces the extension. */
function delimitedFile(site: Site, appends: boolean): Dataset {
  const { settings } = site;
  if (settings.isOn('USESTREAM')) return fileOf(site);
  const path = site.part('FILENAME');
  site.world.publishPaths({ FILE_NAME: path });
  const isSplit = settings.isOn('SPLIT');
  if (!isSplit && (appends || !settings.isOn('COMPRESS'))) return fileOf(site);
  const { stem = path, extension } = split(path, /^(?<stem>[^]*)(?<extension>\.[^./\\]*)$/d) ?? {};
  const ending = isSplit ? [...withWildcards(text('*')), ...(extension?.pieces ?? [])] : text('.zip');
  return nameFile(site, withPieces(path, [...stem.pieces, ...ending]));
}

/** The pivoted columns are named by the data, so one `*` stands for them. */
function writePivot(site: Site): void {
  const { main, settings } = site;
  const keys = cells(site, 'GROUPBYS', 'INPUT_COLUMN');
  const uses = [
    ...use(main.field(settings.value('AGGREGATION_COLUMN')), 'aggregation'),
    ...use(main.field(settings.value('PIVOT_COLUMN')), 'conditional'),
  ];
  const gaps = [
    site.gap('assumed', 'dynamic-schema', 'The pivoted columns are named by the data, so * stands for all of them.'),
  ];
  writeRecords(site, fileOf(site), {
    columns: site.columns.filter(({ name }) => keys.some((key) => key?.text === name)),
    extra: [{ name: '*', step: site.step('*', uses, { gaps }) }],
    influences: influenceOf(site, 'group', keys),
    lifecycle: 'OVERWRITE',
  });
}

function fileOf(site: Site): Dataset {
  const { settings } = site;
  if (settings.isOn('USEURL')) return nameFile(site, site.part('URLPATH'));
  if (!settings.isOn('USESTREAM')) return hadoopFile(site, site.part('FILENAME', 'FILE_NAME'));
  const stream = site.part('STREAMNAME');
  // A stream that leads to no file must not be taken for another unknown file of the job.
  const isNameless = stream.pieces.every(({ kind }) => kind === 'hole');
  return nameFile(site, isNameless ? joinPath(withPieces(stream, site.name), stream) : stream);
}
