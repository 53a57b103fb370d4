import { childOf, foldName, isWithin, nameOf, parentOf, upwardsFrom } from '../../model/paths';
import { runInSlices } from '../pace';
import { openArchive, type ArchiveContents } from './archive';
import { Disk, isLasting } from './disk';
import {
  isArchiveName,
  isSkippedFolder,
  kindOfFolder,
  PROJECT_FILE,
  showsProject,
  type FolderPosition,
} from './folder-names';
import { FileRefused, LIMITS } from './limits';
import type { Scope } from './scope';

export interface Folder extends FolderPosition {
  path: string;
  files: Map<string, TreeFile>;
  /** An archive that holds Talend items is among these, as well as among the files. */
  folders: Map<string, Folder>;
  /** Why a name was left out. The blank name is the folder itself. */
  refusals: Map<string, string>;
  depth: number;
  only?: Set<string>;
  /** Undefined inside an archive. */
  realPath?: string;
  isInArchive: boolean;
}

interface TreeFile {
  /** Changes whenever the content may have. */
  stamp: number;
  isLink?: boolean;
  /** As it was last read. A file that nobody has read can change without consequence. */
  signature?: string;
  /** These two are for a file in an archive. */
  inflate?: () => Buffer;
  archiveSignature?: string;
}

/** More are left to `complete`, so that the first hover in a large workspace does not wait for them. */
export const FOLDERS_AT_ONCE = 300;

let lastStamp = 0;

export function nextStamp(): number {
  return ++lastStamp;
}

/** The names of the files in the scope, those in archives included. Nothing that is not listed here can be read. */
export class FileTree {
  /** Changes whenever a name appears or goes. */
  listingStamp = nextStamp();
  private readonly folders = new Map<string, Folder>();
  private readonly links = new Set<string>();
  private readonly disk: Disk;
  /** Folders that are still to be compared with the disk. A new one looks empty until then. */
  private readonly unlisted = new Set<Folder>();
  private readonly unopenedArchives = new Set<string>();
  private opening?: Promise<void>;
  private hasChanged = false;

  constructor(
    readonly scope: Scope,
    private readonly onChange: () => void,
  ) {
    this.disk = new Disk(scope);
    for (const { folder, only } of scope.areas) this.update(Object.assign(this.addFolder(folder), { only }), true);
    for (const path of scope.named) this.listAbove(path);
    let room = FOLDERS_AT_ONCE;
    this.list(() => room-- > 0);
    this.hasChanged = false;
  }

  get isListed(): boolean {
    return this.unlisted.size === 0;
  }

  get isComplete(): boolean {
    return this.isListed && this.unopenedArchives.size === 0;
  }

  /** Lists the remaining folders, with pauses for requests, and opens the archives. */
  async complete(): Promise<void> {
    await this.listRest();
    await this.openArchives();
  }

  listRest(): Promise<void> {
    return runInSlices(this.listing(), () => true);
  }

  /** Lists a file's project, and the folders whose settings apply to it, ahead of the others. */
  listAround(file: string): void {
    if (this.isListed) return;
    this.listAbove(file);
    const project = [...upwardsFrom(file)].find((path) => this.folders.get(path)?.isProject);
    if (project) this.list(({ path }) => isWithin(path, project));
    this.announce();
  }

  folder(path: string): Folder | undefined {
    return this.folders.get(path);
  }

  allFolders(): Folder[] {
    return [...this.folders.values()];
  }

  /** Zero for a file that is not there. */
  stampOf(file: string): number {
    return this.fileAt(file)?.stamp ?? 0;
  }

  /** Whether the file has been read since it last changed. */
  wasRead(path: string): boolean {
    const file = this.fileAt(path);
    return file?.signature !== undefined || file?.inflate !== undefined;
  }

  /** The file at a relative path, whatever the case of its names. */
  find(start: string, path: string): string | undefined {
    const names = path.split(/[\\/]/).filter((name) => name !== '' && name !== '.');
    const last = names.pop() ?? '';
    let folder = this.folders.get(start);
    for (const name of names) folder = folder?.folders.get(findName(folder.folders, name) ?? '');
    const name = folder && findName(folder.files, last);
    return folder && name ? childOf(folder.path, name) : undefined;
  }

  read(path: string, maxBytes?: number): Buffer {
    const file = this.fileAt(path);
    if (!file) throw new FileRefused('it does not exist');
    if (file.inflate) return file.inflate();
    // A failed read counts too: the file has a problem that its next change may end.
    file.signature ??= '';
    const { bytes, signature } = this.disk.read(path, file.isLink ?? false, maxBytes);
    file.signature ||= signature;
    return bytes;
  }

  /** What stands for the content of a file that is no link, unless it has only just changed. This counts as reading it. */
  lastingSignature(path: string): string | undefined {
    const file = this.fileAt(path);
    if (!file || file.isLink) return undefined;
    const signature = file.archiveSignature ?? (file.signature ||= this.disk.signature(path));
    return isLasting(signature) ? signature : undefined;
  }

  /** For a file that may be too large for `read`. */
  chunks(path: string, size: number): Iterable<Buffer> {
    const file = this.fileAt(path);
    if (!file || file.inflate) return [this.read(path)];
    file.signature ||= this.disk.signature(path);
    return this.disk.chunks(path, file.isLink ?? false, size);
  }

  /** Whether a change at this path cannot matter, judged by the nearest folder that is known. */
  ignores(path: string, isFolder: boolean): boolean {
    if (this.folders.has(path) || this.disk.leadsToNamed(path)) return false;
    const child = [...upwardsFrom(path)].find((each) => this.folders.has(parentOf(each)));
    const parent = child && this.folders.get(parentOf(child));
    if (!child || !parent || (parent.only && !parent.only.has(nameOf(child)))) return true;
    return (isFolder || child !== path) && isSkippedFolder(nameOf(child), parent);
  }

  /** Takes in files and folders that were created, changed or deleted. */
  refresh(paths: string[]): void {
    const [shallow, deep] = [new Set<Folder>(), new Set<Folder>()];
    for (const path of paths) {
      const areas = this.scope.areas.filter((area) => [...upwardsFrom(area.folder)].includes(path));
      for (const folder of [path, ...areas.map((area) => area.folder)].map((each) => this.folders.get(each))) {
        if (folder && !folder.isInArchive) deep.add(folder);
      }
      if (this.ignores(path, false)) continue;
      const file = this.fileAt(path);
      if (file?.signature !== undefined) this.touch(path, file);
      const above = [...upwardsFrom(path)].slice(1).map((each) => this.folders.get(each));
      const parent = above.find((folder) => folder && !folder.isInArchive);
      if (parent) shallow.add(parent);
    }
    for (const folder of shallow) this.updateKnown(folder, false);
    for (const folder of deep) this.updateKnown(folder, true);
    this.list();
    for (const link of this.links) this.verify(link);
    this.announce();
  }

  /** Compares one folder with the disk, for changes that nobody reported. */
  reconcile(folder: Folder): void {
    if (folder.isInArchive) return;
    this.updateKnown(folder, false);
    this.list();
    for (const name of folder.files.keys()) this.verify(childOf(folder.path, name));
    this.announce();
  }

  /** Archives are listed apart from folders, because that cannot be done synchronously. */
  async openArchives(): Promise<void> {
    while (this.unopenedArchives.size > 0)
      await (this.opening ??= this.openNext().finally(() => (this.opening = undefined)));
  }

  private async openNext(): Promise<void> {
    const [path = ''] = this.unopenedArchives;
    const file = this.fileAt(path);
    if (file) {
      const { stamp, signature } = Object.assign(file, { signature: this.disk.signature(path) });
      const contents = await openArchive(this.disk.pathOf(path), this.scope.roots.includes(path));
      if (this.stampOf(path) !== stamp) return;
      this.mount(path, contents, signature);
    }
    this.unopenedArchives.delete(path);
    this.announce();
  }

  private mount(path: string, { entries, refusals }: ArchiveContents, archiveSignature: string): void {
    this.removeFolder(path);
    const folderAt = (at: string): Folder =>
      this.folders.get(at) ??
      Object.assign(this.addFolder(at, at === path ? this.folders.get(parentOf(at)) : folderAt(parentOf(at))), {
        isInArchive: true,
      });
    for (const [entry, inflate] of entries) {
      folderAt(parentOf(childOf(path, entry))).files.set(nameOf(entry), {
        stamp: nextStamp(),
        inflate,
        archiveSignature,
      });
    }
    for (const [entry, cause] of refusals) folderAt(entry ? childOf(path, entry) : path).refusals.set('', cause);
  }

  /** A `context` folder can hold the settings of the folder above it. */
  private listAbove(file: string): void {
    this.list(({ path }) => isWithin(file, nameOf(path).toLowerCase() === 'context' ? parentOf(path) : path));
  }

  private list(isWanted: (folder: Folder) => boolean = () => true): void {
    for (const folder of this.unlisted) if (isWanted(folder)) this.update(folder, true);
  }

  private *listing(): Generator<void> {
    for (const folder of this.unlisted) {
      this.update(folder, true);
      if (this.isListed) this.announce();
      else yield;
    }
  }

  /** Starts higher up if the folder has gone or was replaced, so that no new link is followed. */
  private updateKnown(folder: Folder, isDeep: boolean): void {
    if (this.folders.get(folder.path) !== folder) return;
    const parent = folder.depth > 0 ? this.folders.get(parentOf(folder.path)) : undefined;
    if (!parent || this.disk.isSameFolder(folder.path, folder.realPath)) return this.update(folder, isDeep);
    this.removeFolder(folder.path);
    this.updateKnown(parent, false);
  }

  /** The folders in it that need the same become `unlisted`. */
  private update(folder: Folder, isDeep: boolean): void {
    if (isDeep) this.unlisted.delete(folder);
    if (folder.depth === 0 || this.disk.leadsToNamed(folder.path)) folder.realPath = this.disk.realPathOf(folder.path);
    const { files, folders, links, refusals } = this.disk.list(folder.path, folder.only);
    if (folder.depth >= LIMITS.folderDepth && folders.splice(0).length > 0) {
      refusals.set('', `its folders nest deeper than the limit of ${LIMITS.folderDepth}`);
    }
    if (String([...refusals]) !== String([...folder.refusals])) this.listingChanged();
    folder.refusals = refusals;
    folder.isProject =
      files.some((name) => name.toLowerCase() === PROJECT_FILE) || (!folder.holdsItems && folders.some(showsProject));

    const kept = folders.filter((name) => {
      return !isSkippedFolder(name, folder) || this.disk.leadsToNamed(childOf(folder.path, name));
    });
    this.removeAllBut(folder, new Set(files), new Set(kept));
    for (const name of files) this.updateFile(folder, name, links.has(name), isDeep);
    for (const name of kept) {
      const known = folder.folders.get(name);
      if (!known || isDeep) this.unlisted.add(known ?? this.addFolder(childOf(folder.path, name), folder));
    }
  }

  private updateFile(folder: Folder, name: string, isLink: boolean, isVerified: boolean): void {
    const known = folder.files.get(name);
    if (known?.isLink === isLink) return isVerified ? this.verify(childOf(folder.path, name)) : undefined;
    folder.files.set(name, { stamp: nextStamp(), isLink });
    if (isLink) this.links.add(childOf(folder.path, name));
    if (isArchiveName(name)) this.unopenedArchives.add(childOf(folder.path, name));
    this.listingChanged();
  }

  private removeAllBut(folder: Folder, files: Set<string>, folders: Set<string>): void {
    for (const name of folder.files.keys()) {
      if (files.has(name)) continue;
      folder.files.delete(name);
      this.links.delete(childOf(folder.path, name));
      this.listingChanged();
    }
    for (const [name, child] of folder.folders) {
      if (!(child.isInArchive ? files : folders).has(name)) this.removeFolder(child.path);
    }
  }

  private addFolder(path: string, parent?: Folder): Folder {
    const name = nameOf(path);
    const folder: Folder = {
      path,
      files: new Map(),
      folders: new Map(),
      refusals: new Map(),
      depth: parent ? parent.depth + 1 : 0,
      realPath: parent?.realPath && childOf(parent.realPath, name),
      isInArchive: false,
      isProject: false,
      holdsItems: parent !== undefined && (parent.holdsItems || kindOfFolder(name) !== undefined),
    };
    parent?.folders.set(name, folder);
    this.folders.set(path, folder);
    this.listingChanged();
    return folder;
  }

  private removeFolder(path: string): void {
    const folder = this.folders.get(path);
    if (!folder) return;
    this.removeAllBut(folder, new Set(), new Set());
    this.folders.delete(path);
    this.unlisted.delete(folder);
    this.folders.get(parentOf(path))?.folders.delete(nameOf(path));
    this.listingChanged();
  }

  private verify(path: string): void {
    const file = this.fileAt(path);
    if (file?.signature !== undefined && file.signature !== this.disk.signature(path)) this.touch(path, file);
  }

  private touch(path: string, file: TreeFile): void {
    file.stamp = nextStamp();
    file.signature = undefined;
    if (isArchiveName(path)) this.unopenedArchives.add(path);
    this.hasChanged = true;
  }

  private listingChanged(): void {
    this.listingStamp = nextStamp();
    this.hasChanged = true;
  }

  private announce(): void {
    if (this.hasChanged) this.onChange();
    this.hasChanged = false;
  }

  private fileAt(path: string): TreeFile | undefined {
    return this.folders.get(parentOf(path))?.files.get(nameOf(path));
  }
}

/** An exact match comes first. */
export function findName(names: Map<string, unknown>, wanted: string): string | undefined {
  if (names.has(wanted)) return wanted;
  const folded = foldName(wanted);
  return [...names.keys()].filter((name) => foldName(name) === folded).sort()[0];
}
