import { PRODUCER } from '../model/facets';
import type { Gap, GapReason } from '../model/gap';
import type { JobLineage, OutputColumn } from '../model/job-lineage';
import type { ColumnStatus } from '../model/origins';
import type { Locate, SourceRange } from '../model/place';
import { findingOf, isFileProblem, type Finding } from '../model/problem';
import { compareText } from '../model/text';
import { counted } from '../model/wording';
import type { Workspace } from '../workspace/workspace';
import { gapsOf } from './gaps';

/** The content of `export-summary.json`. Adding a key keeps the format's version; changing or removing one raises it. */
export interface ExportSummary {
  formatVersion: 1;
  producer: string;
  /** Null: each job's default. */
  context: string | null;
  counts: { jobs: number; events: number; datasets: number; columns: number; columnEdges: number };
  /** Each output column of each job counts once. */
  columns: Record<ColumnStatus | 'customComponent', number>;
  /** The costliest first. A column with gaps of two reasons counts for both. */
  reasons: { reason: GapReason; columns: number; gaps: number }[];
  gaps: (Omit<Gap, 'place' | 'job' | 'server'> & SourceRange & { namespace: string; job: string })[];
  errors: Finding[];
}

export function summarise(jobs: JobLineage[], workspace: Workspace, locate: Locate): ExportSummary {
  const columns = jobs.flatMap((job) => job.outputs.flatMap((output) => output.columns));
  const datasets = jobs.flatMap((job) => [...job.inputs, ...job.outputs].map(({ dataset }) => dataset.key));
  const gaps = jobs.flatMap((lineage) =>
    gapsOf(lineage).map(({ component, status, reason, message, place }) => {
      const { namespace, name } = lineage.job;
      return { namespace, job: name, component, status, reason, message, ...locate(place ?? lineage.place) };
    }),
  );
  return {
    formatVersion: 1,
    producer: PRODUCER,
    context: workspace.context ?? null,
    counts: {
      jobs: jobs.length,
      // Known once they are written.
      events: 0,
      datasets: new Set(datasets).size,
      columns: columns.length,
      columnEdges: columns.reduce((sum, column) => sum + column.origins.length, 0),
    },
    columns: countByStatus(columns),
    reasons: rankReasons(columns, gaps),
    gaps,
    errors: workspace
      .problems()
      .filter(isFileProblem)
      .map((problem) => findingOf(problem, locate)),
  };
}

function countByStatus(columns: OutputColumn[]): ExportSummary['columns'] {
  const counts = { traced: 0, constant: 0, assumed: 0, unknown: 0, customComponent: 0 };
  for (const { status, gaps } of columns) {
    // Only the project can close these gaps, by describing its components.
    const isCustom = gaps.length > 0 && gaps.every((gap) => gap.reason === 'custom-component');
    counts[isCustom ? 'customComponent' : status]++;
  }
  return counts;
}

function rankReasons(columns: OutputColumn[], gaps: { reason: GapReason }[]): ExportSummary['reasons'] {
  return [...new Set(gaps.map((gap) => gap.reason))]
    .map((reason) => ({
      reason,
      columns: columns.filter((column) => column.gaps.some((gap) => gap.reason === reason)).length,
      gaps: gaps.filter((gap) => gap.reason === reason).length,
    }))
    .sort((a, b) => b.columns - a.columns || b.gaps - a.gaps || compareText(a.reason, b.reason));
}

export function describeSummary({ counts, columns }: ExportSummary): string {
  const { traced, constant, assumed, unknown, customComponent } = columns;
  const custom = customComponent > 0 ? `, ${customComponent} behind custom components` : '';
  return (
    `${counted(counts.jobs, 'job')}, ${counted(counts.datasets, 'dataset')}, ${counted(counts.columns, 'output column')}: ` +
    `${traced} traced, ${constant} constant, ${assumed} assumed, ${unknown} unknown${custom}.`
  );
}
