import { describe, it } from 'vitest';
import { job, type SettingValues } from '../support/job-builder';
import { from, into, through } from '../support/lineage';
import { alone, quoted, says } from './support';

describe('a transfer', () => {
  const hdfs = { FS_DEFAULT_NAME: '"hdfs://nn:1"' };
  it.each<[string, SettingValues, string]>([
    [
      'tFileCopy',
      { ENABLE_COPY_DIRECTORY: true, ...quoted({ SOURCE_DERECTORY: '/a/b/', DESTINATION: '/c' }) },
      '< file /a/b/*; > file /c/b/*',
    ],
    [
      'tFileUnarchive',
      { ROOTNAME: true, ...quoted({ ZIPFILE: '/a/day.tar.gz', DIRECTORY: '/c' }) },
      '< file /a/day.tar.gz; > file /c/day/*',
    ],
    ['tGPGDecrypt', quoted({ INPUT_FILE: '/a.gpg', OUTPUT_FILE: '/a' }), '< file /a.gpg; > file /a'],
    ['tChangeFileEncoding', quoted({ INFILE_NAME: '/a', OUTFILE_NAME: '/b' }), '< file /a; > file /b'],
    ['tXSLT', quoted({ XML_FILE: '/a', OUTPUT_FILE: '/b' }), '< file /a; > file /b; gap opaque-code'],
    [
      'tFTPRename',
      {
        ...quoted({ HOST: 'h', REMOTEDIR: '/r' }),
        FILES: [quoted({ FILEMASK: 'a', NEWNAME: 'b' }), quoted({ FILEMASK: 'c', NEWNAME: '/done/c' })],
      },
      '< file://h /r/a; < file://h /r/c; > file://h /done/c; > file://h /r/b',
    ],
    ['tSCPRename', quoted({ HOST: 'h', FROMNAME: '/a', TONAME: '/b' }), '< file://h /a; > file://h /b'],
    [
      'tHDFSCopy',
      {
        ...hdfs,
        MERGE: true,
        RENAME: true,
        ...quoted({ SOURCE_PATH: '/a', DEST_DIR: '/c', MERGENAME: 'all', NEWNAME: 'stale' }),
      },
      '< hdfs://nn:1 /a; > hdfs://nn:1 /c/all',
    ],
    [
      'tS3Get',
      { USE_SELECT: true, ...quoted({ BUCKET: 'b', KEY: 'k', FILE: '/f' }) },
      '< s3://b k; > file /f; gap unsupported-setting',
    ],
  ])('%s %j', (type, settings, expected) => says(alone(type, settings), expected));

  it('lets the rows of its link through', () =>
    says(through('tFileRowCount', { FILENAME: '"/f"' }, 'a'), '< file /f; out.a <- in.a'));
});

describe('a writer', () => {
  const file = { FILENAME: '"/f.x"' };
  it.each<[string, SettingValues, string]>([
    ['tFileOutputPositional', { ...file, COMPRESS: true }, '> file /f.zip; f.zip.a <- in.a; f.zip.b <- in.b'],
    ['tFileOutputXML', { ...file, SPLIT: true, DOCUMENT_COL: 'a' }, '> file /f*.x; f*.x.a <- in.a; f*.x.b <- in.b'],
    [
      'tFileOutputXML',
      { ...file, SPLIT: true, DOCUMENT_COL: 'a', INPUT_IS_DOCUMENT: true },
      '> file /f.x; f.x.a <- in.a',
    ],
    ['tFileOutputMSXML', { ...file, LOOP: [{ PATH: '/r/b', COLUMN: 'row1:b' }] }, '> file /f.x; f.x.b <- in.b'],
    [
      'tAvroOutput',
      { FOLDER: '"/p"', MERGE_RESULT: true, MERGE_PATH: '"/f"', REMOVE_FILE: true },
      '> file /f; f.a <- in.a; f.b <- in.b',
    ],
    [
      'AzureAdlsGen2Output',
      {
        'configuration.dataSet.connection.accountName': 'acct',
        'configuration.dataSet.filesystem': '"c"',
        'configuration.dataSet.blobPath': 'f',
      },
      '> abfss://c@acct.dfs.core.windows.net f; f.a <- in.a; f.b <- in.b',
    ],
  ])('%s %j', (type, settings, expected) => says(into(type, settings, 'a b'), expected));

  it('of a sheet writes the file that its workbook is saved to', () =>
    says(
      into('tFileExcelSheetOutput', { WORKBOOK: 'tFileExcelWorkbookOpen_1' }, 'a')
        .node('tFileExcelWorkbookOpen_1', { FILENAME: '"/template"' })
        .node('tFileExcelWorkbookSave_1', { WORKBOOK: 'tFileExcelWorkbookOpen_1', FILENAME: '"/f"' }),
      '> file /f; f.a <- in.a',
    ));
});

describe('a reader', () => {
  it('of mail saves its attachments', () =>
    says(
      from('tFileInputMail', quoted({ FILENAME: '/m', ATTACHMENT_PATH: '/a' }), 'x'),
      '< file /m; > file /a/*; out.x <- m.x',
    ));

  it('of a sheet reads the file that its workbook was opened from', () =>
    says(
      from(
        'tFileExcelSheetInput',
        { WORKBOOK: 'tFileExcelWorkbookOpen_1' },
        'a',
        job().node('tFileExcelWorkbookOpen_1', { FILENAME: '"/f"' }),
      ),
      '< file /f; out.a <- f.a',
    ));

  it.each([
    ['tS3Configuration', '< s3://b f; out.a <- f.a'],
    [
      'tAzureFSConfiguration',
      '< hdfs://unresolved.shop.store_1 /f; out.a <- f.a [assumed: unsupported-setting]; gap unsupported-setting',
    ],
  ])('in a Spark job does not take a file of %s for a local one', (type, expected) => {
    const settings = { FILENAME: '"/f"', DEFINE_STORAGE_CONFIGURATION: true, STORAGE_CONFIGURATION: 'store_1' };
    return says(
      from('tFileInputParquet', settings, 'a', job().node(`store_1:${type}`, { BUCKET_NAME: '"b"' })),
      expected,
    );
  });
});
