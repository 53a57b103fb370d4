const MEGABYTE = 1024 * 1024;

/** Far above real use. docs/lineage.md lists them. */
export const LIMITS = {
  fileBytes: 64 * MEGABYTE,
  /** Of an archive together with the archives inside it. */
  archiveEntries: 200_000,
  archiveBytes: 4096 * MEGABYTE,
  /** Archives inside an archive are held in memory. */
  innerArchiveBytes: 512 * MEGABYTE,
  archiveDepth: 3,
  folderDepth: 100,
};

/** A file that we will not or cannot read. The message is a clause: "it is encrypted". */
export class FileRefused extends Error {}

export function checkSize(bytes: number, limit: number): void {
  if (bytes > limit) throw new FileRefused(`it is larger than the limit of ${limit / MEGABYTE} MB`);
}

const CAUSES: Record<string, string> = {
  ENOENT: 'it does not exist',
  ENOTDIR: 'it does not exist',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EBUSY: 'another program has locked it',
  ELOOP: 'it is a symbolic link that cannot be followed',
};

export function causeOf(error: unknown): string {
  if (error instanceof FileRefused) return error.message;
  const { code = 'an unknown error' } = error as NodeJS.ErrnoException;
  return CAUSES[code] ?? `reading it failed with ${code}`;
}
