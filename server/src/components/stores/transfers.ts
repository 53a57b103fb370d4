import type { Dataset } from '../../model/dataset';
import { isBlank, joinPath, lastSegment, split, withPieces, type NamePart } from '../../naming/name-part';
import { nameAzureBlob, nameFile, nameObject, nameRemoteFile } from '../../naming/paths';
import { masked } from '../control/iteration';
import { connectionSite } from '../existing-connection';
import { passOn } from '../passing';
import type { Handler, Site } from '../site';
import { hadoopFile } from './files';

type Store = (path: NamePart) => Dataset;

/**
 * Copies of whole files. They have no columns, and join a job's readers and writers by the path alone.
 */
export const TRANSFERS: Record<string, Handler> = {
  tFileCopy: copyFile,
  tFileArchive(site) {
    const isFolder = site.settings.value('ARCHIVE_FORMAT') !== 'gzip';
    const masks = site.settings.isOn('ALL_FILES')
      ? []
      : site.settings.table('MASK').map((row) => site.partOf(row.FILEMASK));
    const folder = site.part('SOURCE');
    const sources = isFolder
      ? (masks.length > 0 ? masks : [blank(folder)]).map((mask) => joinPath(folder, masked(mask)))
      : [site.part('SOURCE_FILE')];
    const target = site.part('TARGET');
    for (const source of sources) transfer(site, nameFile(site, source), nameFile(site, target));
    site.world.publishPaths({ ARCHIVE_FILEPATH: target, ARCHIVE_FILENAME: lastSegment(target) });
  },
  tFileUnarchive(site) {
    const files = allIn(site.part('DIRECTORY'));
    transfer(site, nameFile(site, site.part('ZIPFILE')), nameFile(site, files));
    site.world.publishPaths({ CURRENT_FILEPATH: files, CURRENT_FILE: lastSegment(files) });
  },
  tXSLT(site) {
    const target = site.part('OUTPUT_FILE');
    transfer(site, nameFile(site, site.part('XML_FILE')), nameFile(site, target));
    site.world.publishPaths({ OUTPUT_FILEPATH: target });
  },

  tS3Put: (site) => transfer(site, nameFile(site, site.part('FILE')), bucket(site, 's3')(site.part('KEY'))),
  tS3Get: (site) => transfer(site, bucket(site, 's3')(site.part('KEY')), nameFile(site, site.part('FILE'))),
  tS3Copy: (site) =>
    transfer(
      site,
      bucket(site, 's3', 'FROM_BUCKET')(site.part('FROM_KEY')),
      bucket(site, 's3', 'TO_BUCKET')(site.part('TO_KEY')),
    ),
  S3Put: (site) =>
    transfer(
      site,
      nameFile(site, kitPart(site, 'file')),
      nameObject(site, 's3', kitPart(site, 'bucket'), kitPart(site, 'key')),
    ),
  S3Get: (site) =>
    transfer(
      site,
      nameObject(site, 's3', kitPart(site, 'bucket'), kitPart(site, 'key')),
      nameFile(site, kitPart(site, 'file')),
    ),

  tGSPut: (site) =>
    transferFiles(
      site,
      local(site),
      site.part('LOCALDIR'),
      bucket(site, 'gs'),
      site.part('REMOTEDIR'),
      site.settings.isOn('USE_FILES_LIST') ? 'FILES' : '',
    ),
  tGSGet: getObjects,
  tGSCopy(site) {
    const key = site.part('SOURCE_OBJECTKEY');
    // Talend's own spelling.
    const isFolder = site.settings.isOn('IS_SOUCE_FOLDER');
    const source = isFolder ? allIn(key) : key;
    const name = site.settings.isOn('RENAME') && !isFolder ? site.part('NEW_OBJECTKEY') : lastSegment(source);
    transfer(
      site,
      bucket(site, 'gs', 'SOURCE_BUCKET')(source),
      bucket(site, 'gs', 'TARGET_BUCKET')(joinPath(site.part('TARGET_FOLDER'), name)),
    );
  },

  tAzureStoragePut: (site) =>
    transferFiles(
      site,
      local(site),
      site.part('localFolder'),
      container(site),
      site.part('remoteFolder'),
      site.settings.isOn('useFileList') ? 'files' : '',
    ),
  tAzureStorageGet(site) {
    for (const { prefix } of site.settings.table('remoteBlobsGet')) {
      const blobs = startingWith(site.partOf(prefix));
      const name = site.settings.value('keepRemoteDirStructure') === 'false' ? lastSegment(blobs) : blobs;
      transfer(site, container(site)(blobs), nameFile(site, joinPath(site.part('localFolder'), name)));
    }
  },

  tFTPPut: (site) => transferFiles(site, local(site), site.part('LOCALDIR'), server(site), site.part('REMOTEDIR')),
  tFTPGet: (site) => transferFiles(site, server(site), site.part('REMOTEDIR'), local(site), site.part('LOCALDIR')),
  tHDFSPut: (site) =>
    transferFiles(site, local(site), site.part('LOCALDIR'), (path) => hadoopFile(site, path), site.part('REMOTEDIR')),
  tHDFSGet: (site) =>
    transferFiles(site, (path) => hadoopFile(site, path), site.part('REMOTEDIR'), local(site), site.part('LOCALDIR')),
  tSCPPut(site) {
    for (const source of site.settings.table('FILELIST').map((row) => site.partOf(row.SOURCE))) {
      transfer(site, nameFile(site, source), server(site)(joinPath(site.part('REMOTEDIR'), lastSegment(source))));
    }
  },
  tSCPGet(site) {
    for (const row of site.settings.table('FILELIST'))
      transfer(site, server(site)(site.partOf(row.SOURCE)), nameFile(site, site.partOf(row.DESTINATION)));
  },
};

export function transfer(site: Site, from: Dataset, to: Dataset): void {
  site.read(from);
  site.write(to, { sources: [from], influences: site.main.influences });
  if (site.outputs.length > 0) passOn(site);
}

export function bucket(site: Site, scheme: 's3' | 'gs', setting = 'BUCKET'): Store {
  return (key) => nameObject(site, scheme, site.part(setting), key);
}

export function startingWith(prefix: NamePart): NamePart {
  return withPieces(prefix, [...prefix.pieces, ...masked(blank(prefix)).pieces]);
}

function copyFile(site: Site): void {
  const source = site.settings.isOn('ENABLE_COPY_DIRECTORY')
    ? allIn(site.part('SOURCE_DERECTORY'))
    : site.part('FILENAME');
  const isRenamed = site.settings.isOn('RENAME') && !site.settings.isOn('ENABLE_COPY_DIRECTORY');
  const folder = site.part('DESTINATION');
  const name = isRenamed ? site.part('DESTINATION_RENAME') : lastSegment(source);
  const target = joinPath(folder, name);
  transfer(site, nameFile(site, source), nameFile(site, target));
  site.world.publishPaths({ DESTINATION_FILEPATH: target, DESTINATION_FILENAME: name, DESTINATION_DIRECTORY: folder });
}

/** Each row of the table is a mask in one folder, and perhaps a new name in the other. */
function transferFiles(
  site: Site,
  from: Store,
  fromFolder: NamePart,
  to: Store,
  toFolder: NamePart,
  table = 'FILES',
): void {
  const rows = site.settings.table(table);
  for (const row of rows.length > 0 ? rows : [{}]) {
    const mask = masked(site.partOf(row.FILEMASK ?? row.fileMask), site.settings.isOn('PERL5_REGEX'));
    const renamed = site.partOf(row.NEWNAME ?? row.newName);
    transfer(
      site,
      from(joinPath(fromFolder, mask)),
      to(joinPath(toFolder, isBlank(renamed) ? lastSegment(mask) : renamed)),
    );
  }
}

function getObjects(site: Site): void {
  const byKey = site.settings.isOn('USE_KEYS_LIST');
  if (!byKey && !site.settings.isOn('GETLIST')) {
    site.gap('unknown', 'opaque-code', 'It fetches every bucket of the account, and the job does not name them.');
    return;
  }
  for (const row of site.settings.table(byKey ? 'KEYS' : 'BUCKETS')) {
    const key = byKey ? site.partOf(row.KEY) : startingWith(site.partOf(row.OBJECT_PREFIX));
    const renamed = site.partOf(row.NEW_NAME);
    const target = joinPath(site.part('DIRECTORY'), isBlank(renamed) ? lastSegment(key) : renamed);
    transfer(site, nameObject(site, 'gs', site.partOf(row.BUCKET_NAME), key), nameFile(site, target));
  }
}

function local(site: Site): Store {
  return (path) => nameFile(site, path);
}

function server(site: Site): Store {
  const host = connectionSite(site).part('HOST');
  return (path) => nameRemoteFile(site, split(host, /^(?:s?ftps?:\/\/)?(?<host>[^/:]*)/d)?.host ?? host, path);
}

function container(site: Site): Store {
  const account = connectionSite(site).part('connection.accountName', 'accountName');
  return (path) => nameAzureBlob(site, 'wasbs', account, site.part('container'), path);
}

/** The newest components store Java or bare text, with nothing to say which. */
export function kitPart(site: Site, name: string): NamePart {
  const setting = `configuration.${name}`;
  const code = site.settings.text(setting);
  const isJava = /"|\bcontext\.\w|globalMap/.test(code?.text ?? '');
  return !code || isJava
    ? site.part(setting)
    : withPieces({ pieces: [], place: code.place, component: site.name }, code.text);
}

function allIn(folder: NamePart): NamePart {
  return joinPath(folder, masked(blank(folder)));
}

function blank(part: NamePart): NamePart {
  return withPieces(part, '');
}
