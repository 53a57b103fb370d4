import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import zlib from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { nameOf } from '../../model/paths';
import { isArchiveName, isItemName, isSkippedFile } from './folder-names';
import { causeOf, checkSize, FileRefused, LIMITS } from './limits';

export interface ArchiveContents {
  /** By path from the archive. The entries of an archive inside it continue that archive's path. */
  entries: Map<string, () => Buffer>;
  /** Why a part was left out, by the same paths. The blank path is the archive itself. */
  refusals: Map<string, string>;
}

/** Room for the list of an archive at the limit of entries. */
const LIST_BYTES = 1 << 25;

type Source = string | Buffer;

interface Listing extends ArchiveContents {
  count: number;
  bytes: number;
  innerBytes: number;
  /** A part that may hold jobs was left out. */
  mayHideJobs?: boolean;
}

/**
 * Lists a Studio export. Entries are inflated when they are read, and the file is not held open meanwhile.
 * An archive that shows no sign of Talend comes back empty, and with no complaint unless the user named it.
 */
export async function openArchive(file: string, isNamedByUser: boolean): Promise<ArchiveContents> {
  const listing: Listing = { entries: new Map(), refusals: new Map(), count: 0, bytes: 0, innerBytes: 0 };
  try {
    await list(file, '', 1, listing);
  } catch (error) {
    const refusals = new Map<string, string>();
    if (isNamedByUser || holdsItems(listing) || listing.mayHideJobs || looksLikeExport(file))
      refusals.set('', describe(error));
    return { entries: new Map(), refusals };
  }
  return isNamedByUser || holdsItems(listing) || listing.mayHideJobs
    ? listing
    : { entries: new Map(), refusals: new Map() };
}

async function list(source: Source, prefix: string, depth: number, listing: Listing): Promise<void> {
  // yauzl would refuse the whole archive for one bad name or size.
  const options = { decodeStrings: false, validateEntrySizes: false, autoClose: false };
  const zip = await (typeof source === 'string'
    ? yauzl.openPromise(source, options)
    : yauzl.fromBufferPromise(source, options));
  try {
    if ((listing.count += zip.entryCount) > LIMITS.archiveEntries) {
      throw new FileRefused(`it has more than the limit of ${LIMITS.archiveEntries} entries`);
    }
    for await (const entry of zip.eachEntry()) {
      listing.bytes += entry.uncompressedSize;
      if (listing.bytes > LIMITS.archiveBytes) {
        throw new FileRefused(`it unpacks to more than the limit of ${LIMITS.archiveBytes / 2 ** 30} GB`);
      }
      await addEntry({ source, zip, entry }, prefix, depth, listing);
    }
  } finally {
    zip.close();
  }
}

interface Member {
  source: Source;
  zip: ZipFile;
  entry: Entry;
}

async function addEntry(
  { source, zip, entry }: Member,
  prefix: string,
  depth: number,
  listing: Listing,
): Promise<void> {
  const name = nameOfEntry(entry);
  const parts = name.split('/').filter((part) => part !== '' && part !== '.');
  const isLink = ((entry.externalFileAttributes >>> 16) & 0xf000) === 0xa000;
  if (name.endsWith('/') || parts.length === 0 || isLink || isSkippedFile(nameOf(name))) return;
  if (parts.includes('..') || parts.length > LIMITS.folderDepth) {
    const cause = 'some of its entries have paths that lead outside it or nest too deeply, and were left out';
    listing.refusals.set(prefix.slice(0, -1), cause);
    return;
  }
  const path = prefix + parts.join('/');
  const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
  const read = readerOf(source, fileDataStart, entry);
  if (!isArchiveName(name)) {
    listing.entries.set(path, () => read(LIMITS.fileBytes));
    return;
  }
  let inner: Buffer | undefined;
  try {
    if (depth >= LIMITS.archiveDepth) throw new FileRefused(`archives nest deeper than the limit of ${depth}`);
    checkSize((listing.innerBytes += entry.uncompressedSize), LIMITS.innerArchiveBytes);
    inner = read(LIMITS.innerArchiveBytes);
    await list(inner, `${path}/`, depth + 1, listing);
  } catch (error) {
    listing.mayHideJobs ||= inner ? looksLikeExport(inner) : !entry.isEncrypted();
    if (listing.count > LIMITS.archiveEntries || listing.bytes > LIMITS.archiveBytes) throw error;
    listing.refusals.set(path, describe(error));
  }
}

/** macOS writes UTF-8 names without saying so, and some Windows tools write backslashes. */
function nameOfEntry({ fileNameRaw, generalPurposeBitFlag, extraFields }: Entry): string {
  const name = isUtf8(fileNameRaw)
    ? fileNameRaw.toString()
    : yauzl.getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false);
  return name.replaceAll('\\', '/').normalize('NFC');
}

/** yauzl's streams are asynchronous, and the analysis asks for files synchronously. */
function readerOf(source: Source, start: number, entry: Entry): (limit: number) => Buffer {
  const { compressedSize, uncompressedSize, compressionMethod, crc32 } = entry;
  const isEncrypted = entry.isEncrypted();
  return (limit) => {
    if (isEncrypted) throw new FileRefused('it is encrypted');
    if (compressionMethod !== 0 && compressionMethod !== 8) throw new FileRefused('it is not compressed with Deflate');
    checkSize(Math.max(compressedSize, uncompressedSize), limit);
    const stored = readRange(source, start, compressedSize);
    const bytes = compressionMethod === 0 ? stored : inflate(stored, uncompressedSize);
    // The Node of older VS Code releases has no `crc32`.
    const isIntact = bytes?.length === uncompressedSize && (!('crc32' in zlib) || zlib.crc32(bytes) === crc32);
    if (!isIntact) throw new FileRefused('its archive is damaged');
    return bytes;
  };
}

function inflate(stored: Buffer, size: number): Buffer | undefined {
  try {
    return zlib.inflateRawSync(stored, { maxOutputLength: size + 1 });
  } catch {
    return undefined;
  }
}

function readRange(source: Source, start: number, length: number): Buffer {
  if (typeof source !== 'string') return source.subarray(start, start + length);
  const descriptor = openSync(source, 'r');
  try {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, start));
  } finally {
    closeSync(descriptor);
  }
}

function holdsItems({ entries }: Listing): boolean {
  return [...entries.keys()].some(isItemName);
}

/** Each entry's name stands before its data, and again in the list at the end, which a truncated archive has lost. */
function looksLikeExport(source: Source): boolean {
  try {
    const size = typeof source === 'string' ? statSync(source).size : source.length;
    const ends = [readRange(source, 0, 1 << 18), readRange(source, Math.max(0, size - LIST_BYTES), LIST_BYTES)];
    return ends.some((bytes) => /\.item|talend\.project|_\d+\.\d+\.properties/.test(bytes.toString('latin1')));
  } catch {
    return false;
  }
}

function describe(error: unknown): string {
  const isKnown = error instanceof FileRefused || (error as NodeJS.ErrnoException).syscall !== undefined;
  return isKnown ? causeOf(error) : 'it is not a zip archive, or it is cut short';
}
