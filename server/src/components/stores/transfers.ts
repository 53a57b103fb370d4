import { flatten } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import { isBlank, joinPath, lastSegment, split, withPieces, type NamePart } from '../../naming/name-part';
import { nameAzureBlob, nameFile, nameObject, nameRemoteFile } from '../../naming/paths';
import type { ComponentContext, Handler } from '../context/index';
import { connectionOwner } from '../context/session';
import { ITERATION, masked } from '../control/iteration';
import { declared } from '../declaration';
import { allIn, hadoopFile } from './files';

/** A disk, a server or a bucket. It names the file at a path there. */
type Storage = (context: ComponentContext, path: NamePart) => Dataset;

export const s3Bucket = bucket('s3');

/** Components that copy whole files. A copy has no columns: it meets readers and writers by its paths alone. */
export const TRANSFERS: Record<string, Handler> = {
  tFileCopy: copyFile,
  tFileArchive({ settings, datasets, naming, java }) {
    const isFolder = settings.value('ARCHIVE_FORMAT') !== 'gzip';
    const masks = settings.isOn('ALL_FILES') ? [] : settings.table('MASK').map((row) => settings.partOf(row.FILEMASK));
    const folder = settings.part('SOURCE');
    const sources = isFolder
      ? (masks.length > 0 ? masks : [blank(folder)]).map((mask) => joinPath(folder, masked(mask)))
      : [settings.part('SOURCE_FILE')];
    const target = settings.part('TARGET');
    for (const source of sources) datasets.copy(nameFile(naming, source), nameFile(naming, target));
    java.publishPaths({ ARCHIVE_FILEPATH: target, ARCHIVE_FILENAME: lastSegment(target) });
  },
  tFileUnarchive({ settings, datasets, naming, java }) {
    const archive = settings.part('ZIPFILE');
    // "Use archive file name as root directory" unpacks `day.tar.gz` into the folder `day`.
    const root = split(lastSegment(archive), /^(?<stem>.*?)(?:\.tar\.gz|\.[^.]*)?$/d)?.stem;
    const files = allIn(joinPath(settings.part('DIRECTORY'), settings.isOn('ROOTNAME') ? root : undefined));
    datasets.copy(nameFile(naming, archive), nameFile(naming, files));
    java.publishPaths({ CURRENT_FILEPATH: files, CURRENT_FILE: lastSegment(files) });
  },
  tXSLT({ settings, datasets, naming, java, report }) {
    const target = settings.part('OUTPUT_FILE');
    datasets.copy(nameFile(naming, settings.part('XML_FILE')), nameFile(naming, target));
    java.publishPaths({ OUTPUT_FILEPATH: target, OUTPUT_FILENAME: lastSegment(target) });
    report.unknown('opaque-code', 'The stylesheet is not followed, so what it makes of each value is not known.');
  },
  tChangeFileEncoding: copying(localDisk, 'INFILE_NAME', localDisk, 'OUTFILE_NAME'),
  tGPGDecrypt({ settings, datasets, naming, java }) {
    const target = settings.part('OUTPUT_FILE');
    datasets.copy(nameFile(naming, settings.part('INPUT_FILE')), nameFile(naming, target));
    java.publishPaths({ FILEPATH: target, FILE: lastSegment(target) });
  },
  PGPEncrypt: declared(
    { needsOneOf: ['configuration.pgpRunnerConfig.sourceFilePath'] },
    ({ settings, datasets, naming }) => {
      const file = (name: string): Dataset => nameFile(naming, settings.configurationPart(`pgpRunnerConfig.${name}`));
      datasets.copy(file('sourceFilePath'), file('targetFilePath'));
    },
  ),
  // E-mail is no dataset, so the saved messages have no source.
  tPOP({ settings, datasets, naming, java }) {
    const file = joinPath(settings.part('OUTPUT_DIRECTORY'), masked(settings.part('FILENAME_PATTERN')));
    datasets.write(nameFile(naming, file), {});
    java.publishPaths({ CURRENT_FILEPATH: file, CURRENT_FILE: lastSegment(file) });
  },

  tS3Put: copying(localDisk, 'FILE', s3Bucket, 'KEY'),
  tS3Get: declared(
    {
      shownIf: { GLOBALMAP_INPUTSTREAM: { USE_SELECT: true } },
      notFollowed: [
        {
          when: { USE_SELECT: true },
          message: 'S3 Select picks rows and columns of the object, which is not followed.',
        },
      ],
    },
    getS3Object,
  ),
  tS3Copy: copying(bucket('s3', 'FROM_BUCKET'), 'FROM_KEY', bucket('s3', 'TO_BUCKET'), 'TO_KEY'),
  S3Put: (context) => context.datasets.copy(configuredFile(context), configuredObject(context)),
  S3Get: (context) => context.datasets.copy(configuredObject(context), configuredFile(context)),

  tGSPut: copyingFolder(localDisk, 'LOCALDIR', bucket('gs'), 'REMOTEDIR', { onlyIf: 'USE_FILES_LIST' }),
  tGSGet: getObjects,
  tGSCopy(context) {
    const { settings, datasets } = context;
    const key = settings.part('SOURCE_OBJECTKEY');
    // The typo is Talend's.
    const isFolder = settings.isOn('IS_SOUCE_FOLDER');
    const source = isFolder ? allIn(key) : key;
    const name = settings.isOn('RENAME') && !isFolder ? settings.part('NEW_OBJECTKEY') : lastSegment(source);
    const from = bucket('gs', 'SOURCE_BUCKET')(context, source);
    datasets.copy(from, bucket('gs', 'TARGET_BUCKET')(context, joinPath(settings.part('TARGET_FOLDER'), name)));
  },

  tAzureStoragePut: copyingFolder(localDisk, 'localFolder', container, 'remoteFolder', {
    table: 'files',
    onlyIf: 'useFileList',
  }),
  tAzureStorageGet(context) {
    const { settings, datasets, naming } = context;
    for (const { prefix } of settings.table('remoteBlobsGet')) {
      const blobs = startingWith(settings.partOf(prefix));
      const name = settings.value('keepRemoteDirStructure') === 'false' ? lastSegment(blobs) : blobs;
      datasets.copy(container(context, blobs), nameFile(naming, joinPath(settings.part('localFolder'), name)));
    }
  },

  tFTPPut: copyingFolder(localDisk, 'LOCALDIR', server, 'REMOTEDIR'),
  tFTPGet: copyingFolder(server, 'REMOTEDIR', localDisk, 'LOCALDIR'),
  tHDFSPut: copyingFolder(localDisk, 'LOCALDIR', hadoopFile, 'REMOTEDIR'),
  tHDFSGet: copyingFolder(hadoopFile, 'REMOTEDIR', localDisk, 'LOCALDIR'),
  tFTPRename: renaming(server),
  tHDFSRename: renaming(hadoopFile),
  tHDFSCopy: declared({ shownIf: { RENAME: { MERGE: false } } }, copyHadoopFile),
  tHDFSList: (context) => ITERATION.tFileList?.(context),
  tFTPTruncate: truncating('FILES', 'FILEMASK'),
  tSCPTruncate: truncating('FILELIST', 'DESTINATION'),
  tSCPRename: copying(server, 'FROMNAME', server, 'TONAME'),
  tSCPPut(context) {
    const { settings, datasets, naming } = context;
    for (const source of settings.table('FILELIST').map((row) => settings.partOf(row.SOURCE))) {
      const from = nameFile(naming, source);
      datasets.copy(from, server(context, joinPath(settings.part('REMOTEDIR'), lastSegment(source))));
    }
  },
  tSCPGet(context) {
    const { settings, datasets, naming } = context;
    for (const source of settings.table('FILELIST').map((row) => settings.partOf(row.SOURCE))) {
      const target = joinPath(settings.part('LOCALDIR'), lastSegment(source));
      datasets.copy(server(context, source), nameFile(naming, target));
    }
  },
};

export function startingWith(prefix: NamePart): NamePart {
  return withPieces(prefix, [...prefix.pieces, ...masked(blank(prefix)).pieces]);
}

function copyFile({ settings, datasets, naming, java }: ComponentContext): void {
  const folder = settings.part('DESTINATION');
  if (settings.isOn('ENABLE_COPY_DIRECTORY')) {
    // The directory keeps its name inside the destination. The typo is Talend's.
    const source = settings.part('SOURCE_DERECTORY');
    const name = split(source, /(?<name>[^/\\]*)[/\\]*$/d)?.name;
    datasets.copy(nameFile(naming, allIn(source)), nameFile(naming, allIn(joinPath(folder, name))));
    return java.publishPaths({ SOURCE_DIRECTORY: source, DESTINATION_DIRECTORY: folder });
  }
  const source = settings.part('FILENAME');
  const name = settings.isOn('RENAME') ? settings.part('DESTINATION_RENAME') : lastSegment(source);
  const target = joinPath(folder, name);
  datasets.copy(nameFile(naming, source), nameFile(naming, target));
  java.publishPaths({ DESTINATION_FILEPATH: target, DESTINATION_FILENAME: name, DESTINATION_DIRECTORY: folder });
}

function copyHadoopFile(context: ComponentContext): void {
  const { settings, datasets, java } = context;
  const source = settings.part('SOURCE_PATH');
  const given = settings.isOn('MERGE') ? 'MERGENAME' : settings.isOn('RENAME') && 'NEWNAME';
  const target = joinPath(settings.part('DEST_DIR'), given ? settings.part(given) : lastSegment(source));
  datasets.copy(hadoopFile(context, source), hadoopFile(context, target));
  java.publishPaths({ SOURCE_FILEPATH: source, DESTINATION_FILEPATH: target });
}

function getS3Object(context: ComponentContext): void {
  const { settings, datasets, naming } = context;
  const object = s3Bucket(context, settings.part('KEY'));
  if (settings.isOn('GLOBALMAP_INPUTSTREAM')) datasets.read(object);
  else datasets.copy(object, nameFile(naming, settings.part('FILE')));
}

/** A new name that starts with a slash moves the file out of its folder. */
function renaming(storage: Storage): Handler {
  return (context) => {
    const { settings, datasets } = context;
    const folder = settings.part('REMOTEDIR');
    for (const row of settings.table('FILES')) {
      const [mask, name] = [masked(settings.partOf(row.FILEMASK)), settings.partOf(row.NEWNAME)];
      const target = flatten(name.pieces).startsWith('/') ? name : joinPath(folder, name);
      if (!isBlank(name)) datasets.copy(storage(context, joinPath(folder, mask)), storage(context, target));
    }
  };
}

function truncating(table: string, cell: string): Handler {
  return (context) => {
    const { settings, datasets } = context;
    for (const code of settings.cells(table, cell)) {
      const mask = masked(settings.partOf(code), { isRegex: settings.isOn('PERL5_REGEX') });
      datasets.write(server(context, joinPath(settings.part('REMOTEDIR'), mask)), { lifecycle: 'TRUNCATE' });
    }
  };
}

/** The handler of a component that copies one file. Two settings hold its paths. */
function copying(from: Storage, fromPath: string, to: Storage, toPath: string): Handler {
  return (context) => {
    const { settings, datasets } = context;
    datasets.copy(from(context, settings.part(fromPath)), to(context, settings.part(toPath)));
  };
}

/** The same for folders. Each row of `table` has a mask and perhaps a new name. `onlyIf` is the table's checkbox. */
function copyingFolder(
  from: Storage,
  fromFolder: string,
  to: Storage,
  toFolder: string,
  { table = 'FILES', onlyIf = '' } = {},
): Handler {
  return (context) => {
    const { settings, datasets } = context;
    const [source, target] = [settings.part(fromFolder), settings.part(toFolder)];
    const rows = !onlyIf || settings.isOn(onlyIf) ? settings.table(table) : [];
    for (const row of rows.length > 0 ? rows : [{}]) {
      const mask = masked(settings.partOf(row.FILEMASK ?? row.fileMask), { isRegex: settings.isOn('PERL5_REGEX') });
      const renamed = settings.partOf(row.NEWNAME ?? row.newName);
      const name = isBlank(renamed) ? lastSegment(mask) : renamed;
      datasets.copy(from(context, joinPath(source, mask)), to(context, joinPath(target, name)));
    }
  };
}

function getObjects({ settings, datasets, naming, report }: ComponentContext): void {
  const byKey = settings.isOn('USE_KEYS_LIST');
  if (!byKey && !settings.isOn('GETLIST')) {
    report.unknown('opaque-code', 'It fetches every bucket of the account, and the job does not name them.');
    return;
  }
  for (const row of settings.table(byKey ? 'KEYS' : 'BUCKETS')) {
    const key = byKey ? settings.partOf(row.KEY) : startingWith(settings.partOf(row.OBJECT_PREFIX));
    const renamed = settings.partOf(row.NEW_NAME);
    const target = joinPath(settings.part('DIRECTORY'), isBlank(renamed) ? lastSegment(key) : renamed);
    datasets.copy(nameObject(naming, 'gs', settings.partOf(row.BUCKET_NAME), key), nameFile(naming, target));
  }
}

function localDisk({ naming }: ComponentContext, path: NamePart): Dataset {
  return nameFile(naming, path);
}

function bucket(scheme: 's3' | 'gs', setting = 'BUCKET'): Storage {
  return ({ settings, naming }, key) => nameObject(naming, scheme, settings.part(setting), key);
}

function server(context: ComponentContext, path: NamePart): Dataset {
  const host = connectionOwner(context).settings.part('HOST');
  return nameRemoteFile(context.naming, split(host, /^(?:s?ftps?:\/\/)?(?<host>[^/:]*)/d)?.host ?? host, path);
}

function container(context: ComponentContext, path: NamePart): Dataset {
  const account = connectionOwner(context).settings.part('connection.accountName', 'accountName');
  return nameAzureBlob(context.naming, 'wasbs', account, context.settings.part('container'), path);
}

function configuredFile({ settings, naming }: ComponentContext): Dataset {
  return nameFile(naming, settings.configurationPart('file'));
}

function configuredObject({ settings, naming }: ComponentContext): Dataset {
  return nameObject(naming, 's3', settings.configurationPart('bucket'), settings.configurationPart('key'));
}

function blank(part: NamePart): NamePart {
  return withPieces(part, '');
}
