import path from 'node:path';
import type { EmitRequest } from '../api/emit';
import type { LastRunRequest } from '../api/events';
import {
  describeComparison,
  formatChanges,
  formatCheck,
  formatDefinitions,
  formatFound,
  formatTrace,
  formatUsages,
  lineageLines,
  shownPath,
  type CheckFormat,
} from '../api/formats';
import type { RunsRequest } from '../api/runs';
import { cacheFolderOf, LineageService } from '../api/service';
import type { ChangesFormat } from '../model/changes';
import { withViews } from '../model/job-lineage';
import { hasErrors, type Severity } from '../model/problem';
import { Refusal } from '../model/refusal';
import { REPORT_NAMES, type CheckRequest, type EventRequest, type ReportKind } from '../model/requests';
import { asLines, count } from '../model/text';
import type { TraceFormat } from '../model/trace';
import { counted } from '../model/wording';
import { EXIT, print, progress, tell, type ExitCode } from './output';

/** The flags that every command takes. */
export interface SharedFlags {
  context?: string;
  job?: string[];
  config?: string;
  cache?: string | false;
  contextFolder?: string[];
  definitions?: string[];
}

const LISTENER = { tell, progress };

/** Flags that would be ignored when the events are made already. */
const BUILDING_FLAGS = [
  'context',
  'job',
  'config',
  'contextFolder',
  'definitions',
  'folder',
  'tag',
  'kind',
  'per',
  'nest',
  'ownership',
  'out',
  'changedOnly',
  'dryRun',
  'prune',
  'refuseBrokenNames',
  'stats',
  'lastRunsFrom',
] as const;

type EventFlags = SharedFlags & EventRequest & LastRunRequest;

export async function runExport(
  paths: string[],
  flags: EventFlags & { out?: string; jsonl?: boolean; print?: boolean },
): Promise<ExitCode> {
  const { out: folder, jsonl, target } = flags;
  if (!folder && !jsonl && !flags.print) {
    throw new Refusal('Give --out DIR to write the events, --jsonl to print them, or --print to see the lineage.');
  }
  const batch = await serviceOf(paths, flags).events(eventRequest(flags));
  const { announce, exportEvents } = await import('../api/events');
  announce(batch, LISTENER);
  if (flags.print) print(asLines(withViews(batch.jobs).flatMap(lineageLines)));
  const onLine = jsonl ? printParts : undefined;
  return exitCode((await exportEvents(batch, { folder, target, onLine }, LISTENER)).isComplete);
}

export async function runEmit(
  paths: string[],
  flags: SharedFlags & Omit<EmitRequest, 'dryRun'> & { dryRun?: boolean },
): Promise<ExitCode> {
  const building = flags.columnLineage === false ? 'noColumnLineage' : BUILDING_FLAGS.find((name) => flags[name]);
  const forProjectsOnly = building && `--${building.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  const dryRun = flags.dryRun ? (lines: string[]) => print(asLines(lines)) : undefined;
  return exitCode(await serviceOf(paths, flags).emit({ ...eventRequest(flags), dryRun, forProjectsOnly }));
}

export async function runCheck(
  paths: string[],
  flags: SharedFlags & CheckRequest & { format: CheckFormat; verbose?: boolean },
): Promise<ExitCode> {
  const answer = await serviceOf(paths, flags).check({ ...flags, isBrief: flags.format === 'text' && !flags.verbose });
  const { findings, jobCount, goneCount, comparison } = answer;
  print(formatCheck(answer, flags.format));
  const news = findings.filter(({ isNew }) => isNew !== false);
  const total = (severity: Severity, noun: string): string =>
    counted(news.filter((each) => each.severity === severity).length, noun);
  const totals = [total('error', 'error'), total('warning', 'warning'), total('information', 'note')];
  tell(`Checked ${counted(jobCount, 'job')}: ${totals.join(', ')}.`);
  if (flags.updateBaseline) tell(`Wrote ${counted(findings.length, 'problem')} to ${flags.baseline}, as accepted.`);
  else if (goneCount !== undefined) {
    const gone =
      goneCount > 0 && !flags.job
        ? ` Of its problems, ${goneCount} no longer occur; --update-baseline drops them.`
        : '';
    tell(`Not counted: ${counted(findings.length - news.length, 'problem')} in ${flags.baseline}.${gone}`);
  }
  if (comparison)
    [...comparison.faults.map((fault) => `error: ${fault}`), describeComparison(comparison)].forEach(tell);
  if (hasErrors(news) || comparison?.faults.length) return EXIT.failures;
  return jobCount > 0 ? EXIT.done : EXIT.nothingDone;
}

export async function runFind(
  path: string,
  words: string[],
  flags: SharedFlags & { format: 'text' | 'json' },
): Promise<ExitCode> {
  const service = serviceOf([path], flags);
  print(formatFound(await service.find(words.join(' '), flags), flags.format));
  return exitCode(!(await service.hasUnreadFiles()));
}

export async function runUsages(
  path: string,
  dataset: string,
  column: string | undefined,
  flags: SharedFlags & { format: 'text' | 'json' },
): Promise<ExitCode> {
  const service = serviceOf([path], flags);
  print(formatUsages(await service.usages({ dataset, column, job: flags.job }), flags.format));
  return exitCode(!(await service.hasUnreadFiles()));
}

export async function runMcp(paths: string[], flags: SharedFlags): Promise<ExitCode> {
  await (await import('../mcp/server')).serveAssistant(serviceOf(paths, flags), flags);
  return EXIT.done;
}

export async function runTrace(
  path: string,
  dataset: string | undefined,
  column: string | undefined,
  flags: SharedFlags & { downstream?: boolean; tag?: string; rows: boolean; depth?: number; format: TraceFormat },
): Promise<ExitCode> {
  const { tag, rows, depth, job } = flags;
  if (dataset === undefined && tag === undefined)
    throw new Refusal('Give a dataset to trace after the path, or --tag.');
  const service = serviceOf([path], flags);
  const direction = flags.downstream ? 'downstream' : 'upstream';
  print(formatTrace(await service.trace({ dataset, column, tag, rows, depth, job, direction }), flags.format));
  return exitCode(!(await service.hasUnreadFiles()));
}

export async function runDiff(
  old: string,
  current: string,
  flags: SharedFlags & { format: ChangesFormat; failOnBreaking?: boolean },
): Promise<ExitCode> {
  const { changes, hasUnreadFiles } = await serviceOf([], flags).diff(old, current, flags);
  print(formatChanges(changes, flags.format));
  const isBreaking = flags.failOnBreaking && changes.breaks.length > 0;
  if (isBreaking) tell(`error: ${counted(changes.breaks.length, 'column')} that another job reads would disappear.`);
  return exitCode(!isBreaking && !hasUnreadFiles);
}

export async function runReport(
  paths: string[],
  flags: SharedFlags & { out: string; kind: ReportKind },
): Promise<ExitCode> {
  const service = serviceOf(paths, flags);
  const { jobCount, summary } = await service.report(flags.out, flags);
  tell(`Wrote the ${REPORT_NAMES[flags.kind]} of ${count(jobCount, 'job')}, ${summary}, to ${flags.out}.`);
  return exitCode(!(await service.hasUnreadFiles()));
}

export async function runDefinitions(
  paths: string[],
  flags: SharedFlags & { query?: boolean; server?: string; format: 'text' | 'json' },
): Promise<ExitCode> {
  const service = serviceOf(paths, flags);
  if (flags.query) {
    const { server, objectCount, sql } = await service.catalogQuery(flags);
    print(sql);
    tell(`Run this query for ${count(objectCount, 'object')} on ${server}, and save its result as CSV.`);
    tell('Put that file into the workspace, or give it with --definitions.');
  } else {
    const answer = await service.definitions(flags);
    print(formatDefinitions(answer, flags.format));
    const lacking = answer.objects.filter(({ state }) => state !== 'defined').length;
    if (answer.objects.length === 0) tell('No job uses a table, a view or a procedure.');
    else if (lacking > 0) tell(`Not defined: ${count(lacking, 'object')}. --query prints the query that fetches them.`);
  }
  return exitCode(!(await service.hasUnreadFiles()));
}

export async function runRuns(
  paths: string[],
  flags: SharedFlags & Omit<RunsRequest, 'onReading' | 'onRun' | 'breathe'>,
): Promise<ExitCode> {
  const result = await serviceOf(paths, flags).runs({
    ...flags,
    onReading: (stop) => ['SIGINT', 'SIGTERM'].forEach((signal) => process.once(signal, stop)),
    onRun: (line) => print(asLines([line])),
    breathe: () => new Promise((resolve) => process.stdout.write('', () => setImmediate(resolve))),
  });
  return EXIT[result];
}

export async function runKit(paths: string[], flags: SharedFlags & { out: string }): Promise<ExitCode> {
  const service = serviceOf(paths, flags);
  const { archive, sidecarCount, warnings } = await service.kit(flags.out, flags);
  for (const warning of warnings) tell(`warning: ${warning}`);
  tell(`Wrote ${archive}, to import in Studio with "Import items".`);
  tell(`Wrote ${counted(sidecarCount, 'sidecar')} to ${path.join(flags.out, 'sidecars')}, to deploy with the jobs.`);
  return exitCode(!(await service.hasUnreadFiles()));
}

function serviceOf(
  roots: string[],
  { context, config, contextFolder, definitions, cache }: SharedFlags,
): LineageService {
  const shown = { showPath: (file: string) => shownPath(file), listener: LISTENER };
  return new LineageService({
    roots,
    context,
    configFile: config,
    contextFolders: contextFolder,
    definitions,
    cacheFolder: cacheFolderOf(cache),
    ...shown,
  });
}

/** Commander makes a --no- flag true when it is not given, and then the configuration decides. */
function eventRequest<Flags extends EventRequest>(flags: Flags): Flags {
  return { ...flags, columnLineage: flags.columnLineage === false ? false : undefined };
}

function exitCode(isWhole: boolean): ExitCode {
  return isWhole ? EXIT.done : EXIT.failures;
}

/** Waits for a slow reader, so that events do not pile up in memory. */
function printParts([head, rest]: [string, Buffer]): Promise<unknown> {
  print(head + rest.toString());
  return new Promise((resolve) => process.stdout.write('', resolve));
}
