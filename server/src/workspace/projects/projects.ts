import { groupBy } from '../../model/collections';
import { commonFolder, depthOf, nameOf, parentOf, upwardsFrom } from '../../model/paths';
import type { Problem } from '../../model/problem';
import {
  readProject,
  readProjectLabel,
  readProjectSettings,
  readReferenceSettings,
  type ProjectDetails,
} from '../../talend/project';
import { findDamage, readProperties } from '../../talend/properties';
import { sniffKind, type ItemKind } from '../../talend/scan-item';
import { problemOfFault, unreadable } from '../files/file-problems';
import { parseItemName } from '../files/folder-names';
import type { Sources } from '../files/sources';
import type { Memos } from '../memo';
import { findProjects, type ItemFiles, type ProjectLayout } from './layout';
import { pickVersion, shelve, type ItemHead, type Shelf } from './versions';

/** Big-data jobs have types of their own, such as `StormProcessItem`. Routes and business models are no jobs. */
function kindOfType(type: string): ItemKind | 'other' {
  if (type === 'ContextItem') return 'context-group';
  if (!type.endsWith('ProcessItem') || /^(?:Business|Camel|Route)/.test(type)) return 'other';
  return type.includes('Joblet') ? 'joblet' : 'job';
}

/** What each project holds. A project is known by its root, and is read only as far as questions demand. */
export class Projects {
  readonly roots: () => string[];
  readonly layout: (root: string) => ProjectLayout | undefined;
  /** The technical label, else the folder's name. */
  readonly label: (root: string) => string;
  readonly details: (root: string) => ProjectDetails & { problems: Problem[] };
  readonly head: (file: string) => ItemHead & { problem?: Problem };
  readonly shelves: (root: string) => Record<Exclude<ItemKind, 'other'>, Shelf>;
  /** The project itself, then those that it refers to, directly or not. */
  readonly reach: (root: string) => string[];
  /** The project that a file lies in, else the file's folder. */
  readonly rootOf: (file: string) => string;
  private readonly filesOf: (file: string) => ItemFiles;
  private readonly rootsByLabel: () => Map<string, string[]>;

  constructor(
    memos: Memos,
    private readonly sources: Sources,
  ) {
    const layouts = memos.derived(() => findProjects(sources.tree));
    const itemsByFile = memos.derived((root) => {
      const { items = [], routines = [] } = this.layout(root) ?? {};
      return new Map([...items, ...routines].map((item) => [item.file, item]));
    });
    const rootOfFolder = memos.derived((folder) => [...upwardsFrom(folder)].find((at) => layouts().has(at)) ?? folder);
    this.roots = memos.derived(() => [...layouts().keys()]);
    this.layout = memos.derived((root) => layouts().get(root));
    this.rootOf = (file) => rootOfFolder(parentOf(file));
    this.filesOf = memos.derived((file) => itemsByFile(this.rootOf(file)).get(file) ?? this.filesBeside(file));
    this.label = memos.derived((root) => this.readLabel(root));
    this.details = memos.derived((root) => this.readDetails(root));
    this.head = memos.derived((file) => this.readHead(this.filesOf(file)));
    this.reach = memos.derived((root) => this.followReferences(root));
    this.rootsByLabel = memos.derived(() => groupBy(this.roots(), (root) => this.label(root).toLowerCase()));
    this.shelves = memos.derived((root) => {
      const heads = (this.layout(root)?.items ?? []).map(({ file }) => this.head(file));
      const shelf = (kind: ItemKind): Shelf => shelve(heads.filter((head) => head.kind === kind));
      return { job: shelf('job'), joblet: shelf('joblet'), 'context-group': shelf('context-group') };
    });
  }

  /** The projects of a label that count, those nearest to `from` first. */
  labelled(label: string, from: string): string[] {
    const nearness = (root: string): number => depthOf(commonFolder(root, from));
    return (this.rootsByLabel().get(label.toLowerCase()) ?? [])
      .filter((root) => !this.isBuiltCopy(root))
      .sort((a, b) => nearness(b) - nearness(a));
  }

  /** A built job's copy of its sources, when the project that it was built from is here too. */
  isBuiltCopy(root: string): boolean {
    const layout = this.layout(root);
    if (!layout?.isBuilt) return false;
    const namesakes = this.rootsByLabel().get(this.label(root).toLowerCase()) ?? [];
    return [layout.enclosing ?? root, ...namesakes].some((other) => this.layout(other)?.isBuilt === false);
  }

  joblet(root: string, label: string, version: string): ItemHead | undefined {
    const versions = this.reach(root).map((each) => this.shelves(each).joblet.byLabel.get(label));
    return pickVersion(versions.find(Boolean), version);
  }

  contextGroup(root: string, id: string): ItemHead | undefined {
    const bareId = id.slice(id.indexOf(':') + 1);
    const versions = this.reach(root).map((each) => this.shelves(each)['context-group'].byId.get(bareId));
    return pickVersion(versions.find(Boolean), 'Latest');
  }

  routine(root: string, className: string): ItemHead | undefined {
    const versions = this.reach(root).map((each) => {
      const files = (this.layout(each)?.routines ?? []).map(({ file }) => file);
      const named = files.filter((file) => parseItemName(nameOf(file)).label === className);
      return shelve(named.map((file) => this.head(file))).byLabel.get(className);
    });
    return pickVersion(versions.find(Boolean), 'Latest');
  }

  private followReferences(root: string): string[] {
    const reached = new Set([root]);
    for (const each of reached) {
      for (const label of this.details(each).references) reached.add(this.labelled(label, each)[0] ?? root);
    }
    return [...reached];
  }

  private readLabel(root: string): string {
    const file = this.layout(root)?.projectFile;
    const labelIn = (maxBytes?: number): string | undefined =>
      file && readProjectLabel(this.sources.read(file, maxBytes).text ?? '');
    return labelIn(4096) ?? labelIn() ?? (nameOf(root).replace(/\.zip$/i, '') || 'project').normalize('NFC');
  }

  private readDetails(root: string): ProjectDetails & { problems: Problem[] } {
    const problems: Problem[] = [];
    const read = <T>(path: string, reader: (text: string, file: string) => T | undefined): T | undefined => {
      const file = this.sources.find(root, path);
      if (!file) return undefined;
      const { fact, problem } = this.sources.factOf(file, 'details', (text) => reader(text, file));
      if (fact === undefined) problems.push(problem ?? unreadable(file, 'it is not valid JSON'));
      return fact;
    };
    const project = read('talend.project', (text, file) => ({ ...readProject(text), fault: findDamage(file, text) }));
    if (project?.fault) problems.push(problemOfFault(project.fault));
    const settings = read('.settings/project.settings', readProjectSettings) ?? [];
    const references = read('.settings/reference_projects.settings', readReferenceSettings) ?? [];
    return {
      studioVersion: project?.studioVersion,
      users: project?.users ?? new Map(),
      references: [...(project?.references ?? []), ...references],
      implicitContext: new Map([...(project?.implicitContext ?? []), ...settings]),
      problems,
    };
  }

  /** For an item that belongs to no project's list, such as one that is only open in the editor. */
  private filesBeside(file: string): ItemFiles {
    return { file, properties: this.sources.find(parentOf(file), nameOf(file).replace(/item$/i, 'properties')) };
  }

  private readHead({ file, properties: sidecar, expected }: ItemFiles): ItemHead & { problem?: Problem } {
    const { fact, problem } = sidecar
      ? this.sources.factOf(sidecar, 'properties', (text) => readProperties(sidecar, text))
      : {};
    const { properties, fault } = fact ?? {};
    const named = parseItemName(nameOf(file));
    // An `.item` of some other program is none of our business, unless it stands or is named where a job would be.
    const isSuspect = named.version !== undefined || this.sources.scope().roots.includes(file);
    const kind = properties?.type
      ? kindOfType(properties.type)
      : (this.sources.factOf(file, 'kind', sniffKind).fact ?? expected ?? (isSuspect ? 'job' : 'other'));
    return {
      label: named.label,
      isRecycled: false,
      ...properties,
      version: properties?.version ?? named.version ?? '0.1',
      file,
      kind,
      isStray: expected === undefined,
      problem: fault ? problemOfFault(fault) : problem,
    };
  }
}
