import { oncePerObject } from '../model/collections';
import type { Dataset } from '../model/dataset';
import type { Tag } from '../model/facets';
import type { JobIdentity, JobLineage } from '../model/job-lineage';
import { endings } from '../model/names';
import { compareText } from '../model/text';
import { folderMatcher, globMatcher } from '../workspace/settings/patterns';
import type { Configuration } from '../workspace/settings/schema';
import { storableName, storableText } from './limits';

type Test = (name: string) => boolean;

/** The key of a tag that is a bare word. */
export const DEFAULT_TAG_KEY = 'source_tags';

/** Applies one configuration's `tags` and `columnTags`. */
export class Tagger {
  private readonly jobRules: { isJob: Test; isFolder: Test; tags: string[] }[] = [];
  private readonly datasetRules: { isDataset: Test; isColumn?: Test; tags: string[] }[] = [];

  static readonly of = oncePerObject((configuration: Configuration): Tagger => new Tagger(configuration));

  private constructor(private readonly configuration: Configuration) {
    for (const { job = '*', folder, dataset, tags } of configuration.tags ?? []) {
      if (dataset !== undefined) this.datasetRules.push({ isDataset: globMatcher(dataset), tags });
      else this.jobRules.push({ isJob: globMatcher(job), isFolder: folder ? folderMatcher(folder) : () => true, tags });
    }
    for (const { dataset = '*', column, tags } of configuration.columnTags ?? []) {
      this.datasetRules.push({ isDataset: globMatcher(dataset), isColumn: globMatcher(column), tags });
    }
  }

  ofJob({ name, folder }: JobIdentity): Tag[] {
    const rules = this.jobRules.filter(({ isJob, isFolder }) => isJob(name) && isFolder(folder));
    return distinct(rules.flatMap(({ tags }) => tags.map((tag) => this.parse(tag))));
  }

  ofDataset(dataset: Dataset, columns: string[]): Tag[] {
    if (this.datasetRules.length === 0) return [];
    const names = endings(dataset);
    const rules = this.datasetRules.filter(({ isDataset }) => names.some(isDataset));
    return distinct(
      rules.flatMap(({ isColumn, tags }) => {
        const parsed = tags.map((tag) => this.parse(tag));
        if (!isColumn) return parsed;
        return columns
          .filter(isColumn)
          .flatMap((column) => parsed.map((tag) => ({ ...tag, field: storableName(column) })));
      }),
    );
  }

  /** Whether the job has the tag, or reads or writes something that has it. Case is ignored. */
  selects({ job, inputs, outputs }: JobLineage, typed: string): boolean {
    const wanted = this.parse(typed.toLowerCase());
    const ofDatasets = [...inputs, ...outputs].flatMap(({ dataset, columns }) =>
      this.ofDataset(
        dataset,
        columns.map(({ name }) => name),
      ),
    );
    return [...this.ofJob(job), ...ofDatasets].some(
      ({ key, value }) => key.toLowerCase() === wanted.key.toLowerCase() && value.toLowerCase() === wanted.value,
    );
  }

  /** Splits at the first separator, so that a value may hold more. */
  private parse(written: string): Tag {
    const { separator = ':', defaultKey = DEFAULT_TAG_KEY, split = true } = this.configuration.tagFormat ?? {};
    const text = storableText(written).trim();
    const at = split ? text.indexOf(separator) : -1;
    const [key, value] = at > 0 ? [text.slice(0, at).trim(), text.slice(at + separator.length).trim()] : [];
    return key && value ? { key, value, source: 'USER' } : { key: defaultKey, value: text, source: 'USER' };
  }
}

function distinct(tags: Tag[]): Tag[] {
  const byText = new Map(tags.map((tag) => [`${tag.field ?? ''}\0${tag.key}\0${tag.value}`, tag]));
  return [...byText].sort(([a], [b]) => compareText(a, b)).map(([, tag]) => tag);
}
