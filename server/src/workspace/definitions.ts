import {
  isCatalogResult,
  isDbtCatalog,
  namesInStudioConnection,
  readCatalogResult,
  readDbtCatalog,
  readStudioConnection,
} from '../definitions/catalogs';
import { historiesOf, replay, withStrayAlterations, type History } from '../definitions/history';
import { lastName, type Binding, type Definition } from '../definitions/model';
import { readDefinitionScript, type Script } from '../definitions/script';
import { append, groupBy } from '../model/collections';
import { childOf, isWithin, nameOf, parentOf, relativeTo } from '../model/paths';
import { startOf, type Place, type TextRange } from '../model/place';
import type { Problem } from '../model/problem';
import { Refusal } from '../model/refusal';
import { fromBytes, toBytes } from './cache/bytes';
import type { Cache } from './cache/cache';
import { isScriptName } from './files/folder-names';
import { causeOf } from './files/limits';
import type { Sources } from './files/sources';
import type { Memos } from './memo';
import { matches } from './settings/patterns';
import type { Settings } from './settings/settings';

const CATALOG = /\.(?:csv|tsv)$|^catalog.*\.json$/i;
const STUDIO_CONNECTION = /(?:^|\/)metadata\/connections\/.*\.item$/i;
const HEAD_BYTES = 2048;
const NONE: Definition[] = [];

interface DefinitionFile extends Partial<Script> {
  /** Of a catalog. A script has `changes`. */
  listed?: Definition[];
  problems: Problem[];
}

/** The definitions of the workspace, and of the files that the user named. A job depends only on the names it asks for. */
export class Definitions {
  readonly any: () => boolean;
  /** By the last part of the name, in lower case. */
  readonly named: (name: string) => Definition[];
  readonly inStudio: (name: string) => Definition[];
  readonly studioFilesWith: (name: string) => string[];
  private readonly studioFiles: () => string[];
  private readonly namesIn: (studioFile: string) => string[];
  private readonly files: () => string[];
  private readonly read: (file: string) => DefinitionFile;
  private readonly bindingOf: (file: string) => Binding;

  constructor(
    memos: Memos,
    private readonly sources: Sources,
    settings: Settings,
    private readonly cache: Cache,
  ) {
    this.bindingOf = memos.derived((file) => bindingOf(file, sources, settings));
    const found = memos.derived(() => findFiles(sources));
    this.files = memos.derived(() =>
      found().filter((file) => !STUDIO_CONNECTION.test(file) && !this.bindingOf(file).ignore),
    );
    this.read = memos.derived((file) => this.readFile(file));
    const historyOf = memos.derived((files): History => {
      const { definitions, strayAlterations } = replay(
        files.split('\n').map((file) => ({ changes: [], dialect: 'generic', ...this.read(file) })),
      );
      return { definitions, strayAlterations };
    });
    const all = memos.derived(() => {
      const scripts = this.files().filter((file) => this.read(file).changes?.length);
      const histories = historiesOf(scripts).map((files) => historyOf(files.join('\n')));
      const strays = groupBy(
        histories.flatMap((each) => each.strayAlterations),
        ({ name }) => lastName(name),
      );
      const scripted = histories
        .flatMap((each) => each.definitions)
        .map((each) => withStrayAlterations(each, strays.get(lastName(each.name)) ?? []));
      const listed = this.files().flatMap((file) => this.read(file).listed ?? []);
      return groupBy(
        [...scripted, ...listed].map((each) => bound(each, this.bindingOf(each.place.file))),
        ({ name }) => lastName(name),
      );
    });
    this.any = memos.derived(() => all().size > 0);
    const named = memos.derived((name) => all().get(name) ?? NONE);
    this.named = (name) => (this.any() ? named(name) : NONE);

    // A connection of Studio's is parsed only once a job asks for one of its tables, which nothing else defines.
    this.studioFiles = memos.derived(() =>
      found().filter((file) => STUDIO_CONNECTION.test(file) && !this.bindingOf(file).ignore),
    );
    this.namesIn = memos.derived((file) => sources.factOf(file, 'names', namesInStudioConnection).fact ?? []);
    const studioFilesByName = memos.derived(() => {
      const byName = new Map<string, string[]>();
      for (const file of this.studioFiles()) for (const name of new Set(this.namesIn(file))) append(byName, name, file);
      return byName;
    });
    this.studioFilesWith = (name) => studioFilesByName().get(name) ?? [];
    const tablesIn = memos.derived((file) => this.readConnection(file));
    this.inStudio = memos.derived((wanted) =>
      this.studioFilesWith(wanted).flatMap((file) => tablesIn(file).filter(({ name }) => lastName(name) === wanted)),
    );
  }

  /** Reads a file at a time what the first question would otherwise read all at once. */
  *survey(): Generator<void> {
    for (const file of this.files()) yield void this.read(file);
    for (const file of this.studioFiles()) yield void this.namesIn(file);
  }

  problems(): Problem[] {
    return this.files().flatMap((file) => this.read(file).problems);
  }

  /** For a place in a script that is too large to be held as one text. */
  rangeOf({ file, start, end }: Place): TextRange | undefined {
    const excerpt =
      isScriptName(file) && this.files().includes(file)
        ? this.read(file).excerpts?.findLast((each) => each.start <= start)
        : undefined;
    if (!excerpt) return undefined;
    const positionOf = (offset: number): TextRange['start'] => {
      const lines = excerpt.text.slice(0, offset - excerpt.start).split('\n');
      return {
        line: excerpt.line + lines.length - 1,
        character: (lines.at(-1)?.length ?? 0) + (lines.length > 1 ? 0 : excerpt.character),
      };
    };
    return { start: positionOf(start), end: positionOf(end) };
  }

  /** One table's name can lead to many connections at once, which are too slow to parse between two hovers. */
  private readConnection(file: string): Definition[] {
    const { cache, sources } = this;
    const id = cache.idOf('connection', file, sources.digestOf(file));
    const kept = cache.get(id);
    if (kept) return fromBytes(kept);
    const tables = readStudioConnection(file, sources.read(file).text ?? '');
    if (sources.isSettled(file)) cache.set(id, toBytes(tables));
    return tables;
  }

  private readFile(file: string): DefinitionFile {
    const { sources } = this;
    const isNamed = sources.scope().definitions.includes(file);
    const warn = (message: string, place = startOf(file)): Problem => ({ code: 'unread-definition', message, place });
    try {
      if (!isScriptName(file)) {
        // Most of these are a job's data, and one that cannot be read is no concern of ours.
        const head = sources.read(file, HEAD_BYTES).text ?? '';
        const reader = isCatalogResult(head) ? readCatalogResult : isDbtCatalog(head) ? readDbtCatalog : undefined;
        const listed = reader?.(file, sources.read(file).text ?? [...sources.chunks(file)].join(''));
        if (listed?.length || (!isNamed && !listed)) return { listed, problems: [] };
        if (listed || CATALOG.test(nameOf(file)))
          return {
            problems: [
              warn(
                `${nameOf(file)} holds no definition. Save the whole result of "talend-lineage definitions --query", or give dbt's catalog.json.`,
              ),
            ],
          };
      }
      const { text } = sources.read(file);
      const script = readDefinitionScript(
        file,
        text === undefined ? sources.chunks(file) : [text],
        this.bindingOf(file).dialect,
      );
      const problems = script.unread.map((place) =>
        warn('This statement could not be read, so what it defines is not known.', place),
      );
      if (isNamed && script.changes.length + problems.length === 0)
        problems.push(warn(`${nameOf(file)} defines no table, view or routine.`));
      return { ...script, excerpts: text === undefined ? script.excerpts : undefined, problems };
    } catch (error) {
      const cause = error instanceof Refusal ? error.message : causeOf(error);
      return { problems: [warn(`The definitions in ${nameOf(file)} are left out, because ${cause}.`)] };
    }
  }
}

function findFiles({ tree }: Sources): string[] {
  const { projectAreas, definitions } = tree.scope;
  const areas = [
    ...projectAreas.flatMap(({ folder, only }) => (only ? [...only].map((name) => childOf(folder, name)) : folder)),
    ...definitions,
  ];
  const files = tree.allFolders().flatMap((folder) =>
    [...folder.files.keys()].flatMap((name) => {
      const isCandidate =
        isScriptName(name) ||
        CATALOG.test(name) ||
        (/\.item$/i.test(name) && STUDIO_CONNECTION.test(childOf(folder.path, name)));
      return isCandidate ? childOf(folder.path, name) : [];
    }),
  );
  // A build copies the scripts to `target`, where they soon go stale.
  const isBuilt = (file: string): boolean =>
    isScriptName(file) && /\/(?:target\/(?:classes|test-classes|compiled|run)|build\/resources)\//.test(file);
  const wanted = files.filter((file) => areas.some((area) => isWithin(file, area)) && !isBuilt(file));
  return [...new Set([...wanted, ...definitions.filter((file) => !tree.folder(file))])].sort();
}

/** The last entry under `definitions` whose pattern fits the file's path from the configuration's folder, or its name. */
function bindingOf(file: string, sources: Sources, settings: Settings): Binding {
  const isInside = sources.scope().projectAreas.some(({ folder }) => isWithin(file, folder));
  const { definitions = [] } = isInside ? settings.configurationIn(parentOf(file)) : settings.mainConfiguration();
  if (definitions.length === 0) return {};
  const folder = parentOf(settings.configurationFileIn(parentOf(file)) ?? '.');
  const paths = [nameOf(file), isWithin(file, folder) ? relativeTo(folder, file) : sources.pathOf(file)];
  const fits = (pattern: string): boolean =>
    paths.some((path) => matches(pattern, path) || matches(`${pattern.replace(/\/$/, '')}/**`, path));
  return definitions.findLast(({ files }) => fits(files)) ?? {};
}

function bound(definition: Definition, { server, database }: Binding): Definition {
  if (!server && !database) return definition;
  const { name } = definition;
  const inDatabase = database && [
    { text: database, quoted: true },
    name.at(-2) ?? { text: '', quoted: false },
    ...name.slice(-1),
  ];
  return { ...definition, name: inDatabase || name, ...(server && { server, isBound: true }) };
}
