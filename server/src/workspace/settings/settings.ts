import type { ManualValue } from '../../components/host';
import type { ProcedureDescription } from '../../definitions/model';
import { childOf, depthOf, isWithin, nameOf, parentOf } from '../../model/paths';
import type { Problem } from '../../model/problem';
import type { NamingRules } from '../../naming/rules';
import { CONFIGURATION_FILE, OVERRIDES_FILE, REPLACEMENT_FILE, SETTINGS_FILES } from '../files/folder-names';
import type { Sources } from '../files/sources';
import type { Memos } from '../memo';
import type { SuppliedValue } from '../workspace';
import { rulesFor } from './naming-rules';
import { matches } from './patterns';
import { readConfiguration, type ConfigurationFile, type ScopedValues } from './read-configuration';
import { readOverrides, type JobOverride } from './read-overrides';
import { readReplacements } from './read-replacements';
import type { Configuration } from './schema';

type SettingsFile = ConfigurationFile & { overrides: JobOverride[] };

const EMPTY: SettingsFile = { configuration: {}, values: [], overrides: [], problems: [] };

/** The three files in which users tell us what jobs do not. Each applies to the jobs in and below its folder. */
export class Settings {
  /** Outermost first. */
  private readonly files: () => string[];
  private readonly read: (file: string) => SettingsFile;
  private readonly checkedAgainst: () => unknown;
  private readonly applyingIn: (folder: string) => SettingsFile[];

  constructor(
    memos: Memos,
    private readonly sources: Sources,
  ) {
    const configFile = (): string | undefined => sources.scope().configFile;
    const kindOf = (file: string): string => (file === configFile() ? CONFIGURATION_FILE : nameOf(file).toLowerCase());
    this.files = memos.derived(() => {
      const given = configFile();
      const found = findSettingsFiles(sources).filter((file) => !given || kindOf(file) !== CONFIGURATION_FILE);
      return given ? [given, ...found] : found;
    });
    this.read = memos.derived((file) => {
      const { text, problem } = sources.read(file);
      if (problem) return { ...EMPTY, problems: [problem] };
      if (kindOf(file) === REPLACEMENT_FILE) return { ...EMPTY, ...readReplacements(file, text) };
      return { ...EMPTY, ...(kindOf(file) === OVERRIDES_FILE ? readOverrides : readConfiguration)(file, text) };
    });
    this.checkedAgainst = memos.derived(() =>
      this.files().map((file) => {
        const { configuration, values } = this.read(file);
        const given = values.map((each) => ({ ...each, values: each.values.map(({ name, value }) => [name, value]) }));
        return [file, configuration.namePatterns, configuration.environments, given];
      }),
    );
    this.applyingIn = memos.derived((folder) => {
      const files = this.filesIn(folder);
      const isConfiguration = (file: string): boolean => kindOf(file) === CONFIGURATION_FILE;
      const [others, nearest] = [files.filter((file) => !isConfiguration(file)), files.findLast(isConfiguration)];
      return [...others.map((file) => this.read(file)), nearest ? this.read(nearest) : EMPTY];
    });
  }

  /** The nearest `talend-lineage.yaml` in or above the folder. */
  configurationIn(folder: string): Configuration {
    return this.applyingIn(folder).at(-1)?.configuration ?? {};
  }

  /** The outermost one that says anything. */
  mainConfiguration(): Configuration {
    const all = this.files().map((file) => this.read(file).configuration);
    return all.find((configuration) => Object.keys(configuration).length > 0) ?? {};
  }

  /** Later ones win. */
  manualValues(folder: string, job: string, context: string): ManualValue[] {
    const applies = (scoped: ScopedValues): boolean =>
      matches(scoped.job ?? '*', job) && matches(scoped.context ?? '*', context);
    return this.applyingIn(folder).flatMap((file) => file.values.filter(applies).flatMap(({ values }) => values));
  }

  suppliedValues(folder: string, variable: string, forJob?: string): SuppliedValue[] {
    return this.applyingIn(folder)
      .flatMap((file) => file.values)
      .filter(({ job = '*' }) => forJob === undefined || matches(job, forJob))
      .flatMap(({ context, job, values }) =>
        values.filter(({ name }) => name === variable).map((each) => ({ ...each, context, job })),
      );
  }

  overrides(folder: string, job: string): JobOverride[] {
    return this.applyingIn(folder).flatMap((file) => file.overrides.filter((each) => matches(each.job, job)));
  }

  /** The first entry that fits one of the names, or its last parts. */
  describedProcedure(folder: string, names: string[]): ProcedureDescription | undefined {
    const entries = Object.entries(this.configurationIn(folder).procedures ?? {});
    return entries.find(([key]) => names.some((name) => matches(key, name) || matches(`*.${key}`, name)))?.[1];
  }

  namingRules(folder: string, namespace: string): NamingRules | undefined {
    return rulesFor(this.configurationIn(folder), namespace);
  }

  /** The `talend-lineage.yaml` that applies in a folder, if there is one. */
  configurationFileIn(folder: string): string | undefined {
    const isConfiguration = (file: string): boolean => nameOf(file).toLowerCase() === CONFIGURATION_FILE;
    const applying = this.filesIn(folder).filter(isConfiguration);
    return this.sources.scope().configFile ?? applying.at(-1);
  }

  /** For a path in an archive from outside the workspace: the folder whose configuration it takes. */
  hostOf(path: string): string | undefined {
    const { guests } = this.sources.scope();
    return guests?.archives.some((archive) => isWithin(path, archive)) ? guests.host : undefined;
  }

  /** Keeps its identity for as long as the checks of names would be told the same. */
  forNameChecks(): unknown {
    return this.checkedAgainst();
  }

  allOverrides(): JobOverride[] {
    return this.files().flatMap((file) => this.read(file).overrides);
  }

  allTagRules(): NonNullable<ConfigurationFile['tagRules']> {
    return this.files().flatMap((file) => this.read(file).tagRules ?? []);
  }

  problems(): Problem[] {
    return this.files().flatMap((file) => this.read(file).problems);
  }

  /** Outermost first. */
  private filesIn(folder: string): string[] {
    const reaching = (path: string): string[] =>
      this.files().filter((file) => file === this.sources.scope().configFile || isWithin(path, reachOf(file)));
    const host = this.hostOf(folder);
    return [...new Set([...(host === undefined ? [] : reaching(host)), ...reaching(folder)])];
  }
}

function findSettingsFiles({ tree }: Sources): string[] {
  const isInProjectArea = (file: string): boolean =>
    tree.scope.projectAreas.some(({ folder, only }) =>
      (only ? [...only] : ['']).some((name) => isWithin(file, childOf(folder, name))),
    );
  const files = tree.allFolders().flatMap((folder) => {
    const names = [...folder.files.keys()].filter((name) => SETTINGS_FILES.includes(name.toLowerCase()));
    return names.map((name) => childOf(folder.path, name));
  });
  return files
    .filter(isInProjectArea)
    .sort()
    .sort((a, b) => depthOf(reachOf(a)) - depthOf(reachOf(b)));
}

/** A file that is kept with the context files serves the folder above them. */
function reachOf(file: string): string {
  const folder = parentOf(file);
  return nameOf(folder).toLowerCase() === 'context' ? parentOf(folder) : folder;
}
