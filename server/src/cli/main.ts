import { Command, CommanderError, Option } from 'commander';
import { description, version } from '../../../package.json';
import { messageOf } from '../model/text';
import type { CheckFlags } from './check';
import type { DiffFlags } from './diff';
import type { EmitFlags } from './emit';
import { collect, CONNECTION_HELP, targetOption, withConnectionFlags, withEventFlags } from './event-flags';
import type { ExportFlags } from './export';
import type { KitFlags } from './kit';
import { EXIT, tell, type ExitCode } from './output';
import type { ReportFlags } from './report';
import type { RunsFlags } from './runs';
import type { TraceFlags } from './trace';

const PATH_HELP = 'a project, a folder of projects, a Studio export .zip or one .item';

/** Each command imports its code when it runs, so that `--help` does not wait for the analysis to load. */
function createProgram(): Command {
  const program = new Command('talend-lineage')
    .description(description)
    .version(version)
    .exitOverride()
    .showHelpAfterError('Run with --help to see the commands and their flags.');

  withLastRunFlags(
    withEventFlags(analysisCommand(program, 'export', 'write OpenLineage events to a folder or standard output')),
  )
    .optionsGroup('Output:')
    .option('--out <dir>', 'the folder for the events and export-summary.json')
    .addOption(new Option('--jsonl', 'print the events, one on each line').conflicts('print'))
    .option('--print', 'print the lineage, one line for each column edge')
    .addOption(targetOption('shape the events for this kind of server'))
    .action(async (paths: string[], flags: ExportFlags) => finish((await import('./export')).runExport(paths, flags)));

  withConnectionFlags(
    withLastRunFlags(
      withEventFlags(analysisCommand(program, 'emit', 'send OpenLineage events to Marquez or another catalog')),
    )
      .optionsGroup('Server:')
      .option('--url <url>', "the server's address, with or without the path of its lineage API"),
  )
    .optionsGroup('Delivery:')
    .option('--out <dir>', 'also write the events to this folder')
    .option('--keep <dir>', 'for events that could not be sent (default: in your state folder)')
    .option('--changed-only', 'skip the jobs that have not changed since they were last sent')
    .option('--state <file>', 'the record of what was sent (default: in your state folder)')
    .option('--allow-refused', 'exit with 0 even if single events are refused')
    .addHelpText(
      'after',
      `\nA path may also be a folder of kept or exported events, which is sent as it is.${CONNECTION_HELP}`,
    )
    .action(async (paths: string[], flags: EmitFlags) => finish((await import('./emit')).runEmit(paths, flags)));

  analysisCommand(program, 'check', 'list the problems that the editor shows')
    .option('--sidecars <dir>', "also look here for the kit's sidecars, and report stale ones (repeatable)", collect)
    .addOption(new Option('--format <format>', 'how to print them').choices(['text', 'json', 'sarif']).default('text'))
    .option('--baseline <file>', 'report, and fail on, only the problems that are not in this file')
    .option('--update-baseline', 'write the present problems to that file')
    .option('--catalog <source>', "compare with Marquez's address, a dbt manifest.json or a folder of events")
    .option('--catalog-namespace <namespace>', "the server of a manifest's tables, such as postgres://dw:5432")
    .option('--api-key-header <name>', 'send OPENLINEAGE_API_KEY to the catalog in this header, not as a bearer token')
    .option('--ca-file <file>', "a private CA's certificate, for the catalog")
    .action(async (paths: string[], flags: CheckFlags) => finish((await import('./check')).runCheck(paths, flags)));

  withSharedFlags(program.command('trace').description('list what lies upstream or downstream of a dataset or column'))
    .argument('<path>', PATH_HELP)
    .argument('[dataset]', 'its name, or a part of it')
    .argument('[column]', 'its name, or a part of it')
    .option('--downstream', 'what it feeds, in place of where it comes from')
    .option('--tag <tag>', 'follow the columns that have this tag downstream')
    .option('--no-rows', 'leave out joins, filters and whatever else decides rows')
    .addOption(formatOption('tree', 'json', 'mermaid'))
    .action(async (path: string, dataset: string | undefined, column: string | undefined, flags: TraceFlags) =>
      finish((await import('./trace')).runTrace(path, dataset, column, flags)),
    );

  withSharedFlags(program.command('diff').description('show what changed in the lineage'))
    .argument('<old>', 'a folder, an export .zip or a git revision')
    .argument('<new>', 'likewise; . for the working folder as it is')
    .addOption(formatOption('text', 'markdown', 'json'))
    .option('--fail-on-breaking', 'exit with 1 when a column that another job reads disappears')
    .action(async (old: string, current: string, flags: DiffFlags) =>
      finish((await import('./diff')).runDiff(old, current, flags)),
    );

  analysisCommand(program, 'report', 'write the source-to-target mapping and an inventory')
    .requiredOption('--out <file>', 'an .xlsx, .csv or .html file')
    .action(async (paths: string[], flags: ReportFlags) => finish((await import('./report')).runReport(paths, flags)));

  const runs = analysisCommand(program, 'runs', "turn Talend's Stats & Logs into real runs; lists them by default");
  withLogFlags(runs.optionsGroup('Logs:'), true)
    .option('--logs <file>', 'logs_file.txt, for error messages (likewise)', collect)
    .optionsGroup('Server:')
    .option('--url <url>', 'send the events to this server');
  withConnectionFlags(runs)
    .optionsGroup('Delivery:')
    .option('--out <dir>', 'write the events to this folder')
    .option('--follow', 'keep reading as the files grow or rotate')
    .option('--state <file>', 'go on from where this file says, and update it (--follow: talend-lineage-runs.state)')
    .addHelpText(
      'after',
      '\nHere --context and --job choose runs, by the job at their top. Each keeps its own context.',
    )
    .action(async (paths: string[], flags: RunsFlags) => finish((await import('./runs')).runRuns(paths, flags)));

  analysisCommand(program, 'kit', 'write the routine, joblet and sidecars with which jobs report their own runs')
    .requiredOption('--out <dir>', 'the folder for openlineage-kit.zip and the sidecars')
    .action(async (paths: string[], flags: KitFlags) => finish((await import('./kit')).runKit(paths, flags)));

  program
    .command('lsp')
    .description('run the language server')
    .option('--stdio', 'talk over standard input and output')
    // Editors add their own, such as --node-ipc and --clientProcessId, which the server reads from the process.
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async () => (await import('../lsp/server')).startLanguageServer());

  return program;
}

function analysisCommand(program: Command, name: string, summary: string): Command {
  return withSharedFlags(program.command(name).description(summary).argument('<path...>', PATH_HELP));
}

function withSharedFlags(command: Command): Command {
  return command
    .option('--context <name>', "the Talend context to use in place of each job's default")
    .option('--job <glob>', 'only jobs whose name or folder/name matches (repeatable)', collect)
    .option('--config <file>', 'use this file in place of talend-lineage.yaml')
    .option('--context-folder <dir>', 'also look here for context files (repeatable)', collect);
}

function withLastRunFlags(command: Command): Command {
  return withLogFlags(command.optionsGroup("Attach each job's last real run:")).option(
    '--last-runs-from <url>',
    "from Marquez's API",
  );
}

function withLogFlags(command: Command, isRequired = false): Command {
  const stats = new Option('--stats <file>', 'stats_file.txt, or its table as CSV (repeatable; the name may hold *)');
  return command
    .addOption(stats.argParser(collect).makeOptionMandatory(isRequired))
    .option('--meter <file>', 'meter_file.txt, for row counts (likewise)', collect)
    .option('--time-zone <zone>', "of the times in the files, such as Europe/Paris (default: this machine's)")
    .option('--encoding <name>', 'of the files, if not UTF-8, UTF-16, ISO-8859-15 or Windows-1252')
    .addOption(new Option('--date-order <order>', 'for dates such as 01/02/2024').choices(['dmy', 'mdy']))
    .option('--abort-after <time>', 'a run with no row for this long counts as aborted (default: 24h)');
}

function formatOption(...formats: string[]): Option {
  return new Option('--format <format>', 'how to print it').choices(formats).default(formats[0]);
}

async function finish(outcome: Promise<ExitCode>): Promise<void> {
  process.exitCode = await outcome;
}

function fail(error: unknown): void {
  const isHelp = error instanceof CommanderError && error.exitCode === 0;
  // Commander has already printed its own.
  if (!(error instanceof CommanderError)) tell(`error: ${messageOf(error)}`);
  process.exitCode = isHelp ? EXIT.done : EXIT.nothingDone;
}

// A reader such as `head` may close the pipe early. The command still finishes its files and events.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});
createProgram().parseAsync().catch(fail);
