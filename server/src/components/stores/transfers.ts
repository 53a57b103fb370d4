import type { Dataset } from '../../model/dataset';
import { isBlank, joinPath, lastSegment, split, withPieces, type NamePart } from '../../naming/name-part';
import { nameAzureBlob, nameFile, nameObject, nameRemoteFile } from '../../naming/paths';
import type { ComponentContext, Handler } from '../context/index';
import { connectionOwner } from '../context/session';
import { masked } from '../control/iteration';
import { hadoopFile } from './files';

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
    const files = allIn(settings.part('DIRECTORY'));
    datasets.copy(nameFile(naming, settings.part('ZIPFILE')), nameFile(naming, files));
    java.publishPaths({ CURRENT_FILEPATH: files, CURRENT_FILE: lastSegment(files) });
  },
  tXSLT({ settings, datasets, naming, java }) {
    const target = settings.part('OUTPUT_FILE');
    datasets.copy(nameFile(naming, settings.part('XML_FILE')), nameFile(naming, target));
    java.publishPaths({ OUTPUT_FILEPATH: target });
  },

  tS3Put: copying(localDisk, 'FILE', s3Bucket, 'KEY'),
  tS3Get: copying(s3Bucket, 'KEY', localDisk, 'FILE'),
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
  tSCPPut(context) {
    const { settings, datasets, naming } = context;
    for (const source of settings.table('FILELIST').map((row) => settings.partOf(row.SOURCE))) {
      const from = nameFile(naming, source);
      datasets.copy(from, server(context, joinPath(settings.part('REMOTEDIR'), lastSegment(source))));
    }
  },
  tSCPGet(context) {
    const { settings, datasets, naming } = context;
    for (const row of settings.table('FILELIST'))
      datasets.copy(server(context, settings.partOf(row.SOURCE)), nameFile(naming, settings.partOf(row.DESTINATION)));
  },
};

export function startingWith(prefix: NamePart): NamePart {
  return withPieces(prefix, [...prefix.pieces, ...masked(blank(prefix)).pieces]);
}

function copyFile({ settings, datasets, naming, java }: ComponentContext): void {
  const source = settings.isOn('ENABLE_COPY_DIRECTORY')
    ? allIn(settings.part('SOURCE_DERECTORY'))
    : settings.part('FILENAME');
  const isRenamed = settings.isOn('RENAME') && !settings.isOn('ENABLE_COPY_DIRECTORY');
  const folder = settings.part('DESTINATION');
  const name = isRenamed ? settings.part('DESTINATION_RENAME') : lastSegment(source);
  const target = joinPath(folder, name);
  datasets.copy(nameFile(naming, source), nameFile(naming, target));
  java.publishPaths({ DESTINATION_FILEPATH: target, DESTINATION_FILENAME: name, DESTINATION_DIRECTORY: folder });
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

function allIn(folder: NamePart): NamePart {
  return joinPath(folder, masked(blank(folder)));
}

function blank(part: NamePart): NamePart {
  return withPieces(part, '');
}
