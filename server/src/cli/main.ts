import { isMainThread } from 'node:worker_threads';
import { Command, CommanderError, Option } from 'commander';
import { description, version } from '../../../package.json';
import { Refusal } from '../model/refusal';
import { REPORT_KINDS } from '../model/requests';
import { messageOf } from '../model/text';
import type * as Commands from './commands';
import { tuneEngine } from './engine';
import {
  collect,
  CONNECTION_HELP,
  formatOption,
  parseCount,
  targetOption,
  withCacheFlags,
  withConnectionFlags,
  withEventFlags,
  withLastRunFlags,
  withLogFlags,
  withSharedFlags,
} from './flags';
import { EXIT, guardOutput, tell, type ExitCode } from './output';

const PATH_HELP = 'a project, a folder of projects, a Studio export .zip or one .item';

const LISTED_CANDIDATES = 30;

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
    .action(run('runExport'));

  withConnectionFlags(
    withLastRunFlags(
      withEventFlags(analysisCommand(program, 'emit', 'send OpenLineage events to Marquez or another catalog')),
    )
      .optionsGroup('Server:')
      .option('--url <url>', "the server's address, with or without the path of its lineage API"),
  )
    .optionsGroup('Delivery:')
    .addOption(new Option('--dry-run', 'send nothing; list what would change in Marquez').conflicts('out'))
    .option('--prune', 'remove from Marquez the jobs that the project no longer has')
    .option('--refuse-broken-names', 'send nothing if a name is broken or cannot be drawn')
    .option('--out <dir>', 'also write the events to this folder')
    .option('--keep <dir>', 'for events that could not be sent (default: in your state folder)')
    .option('--changed-only', 'skip the jobs that have not changed since they were last sent')
    .option('--state <file>', 'the record of what was sent (default: in your state folder)')
    .option('--allow-refused', 'exit with 0 even if single events are refused')
    .addHelpText(
      'after',
      `\nA path may also be a folder of kept or exported events, which is sent as it is.${CONNECTION_HELP}`,
    )
    .action(run('runEmit'));

  analysisCommand(program, 'check', 'list the problems that the editor shows')
    .option('--sidecars <dir>', "also look here for the kit's sidecars, and report stale ones (repeatable)", collect)
    .addOption(new Option('--format <format>', 'how to print them').choices(['text', 'json', 'sarif']).default('text'))
    .option('--verbose', 'list every place that suffers from a problem')
    .option('--baseline <file>', 'report, and fail on, only the problems that are not in this file')
    .option('--update-baseline', 'write the present problems to that file')
    .option('--catalog <source>', "compare with Marquez's address, a dbt manifest.json or a folder of events")
    .option('--catalog-namespace <namespace>', "the server of a manifest's tables, such as postgres://dw:5432")
    .option('--api-key-header <name>', 'send OPENLINEAGE_API_KEY to the catalog in this header, not as a bearer token')
    .option('--ca-file <file>', "a private CA's certificate, for the catalog")
    .action(run('runCheck'));

  withSharedFlags(program.command('find').description('find jobs, datasets and columns by any piece of a name'))
    .argument('<path>', PATH_HELP)
    .argument('<text...>', 'words that the name must hold, or table.column')
    .addOption(formatOption('text', 'json'))
    .action(run('runFind'));

  withSharedFlags(
    program.command('usages').description('list every place that names a dataset or column, and what depends on it'),
  )
    .argument('<path>', PATH_HELP)
    .argument('<dataset>', 'its name, table.column, or a column alone')
    .argument('[column]', 'its name')
    .addOption(formatOption('text', 'json'))
    .action(run('runUsages'));

  withSharedFlags(program.command('trace').description('list what lies upstream or downstream of a dataset or column'))
    .argument('<path>', PATH_HELP)
    .argument('[dataset]', 'its name or a part of it, table.column, or a column alone')
    .argument('[column]', 'its name, or a part of it')
    .option('--downstream', 'what it feeds, in place of where it comes from')
    .option('--depth <jobs>', 'go no further than this many jobs', parseCount)
    .option('--tag <tag>', 'follow the columns that have this tag downstream')
    .option('--no-rows', 'leave out joins, filters and whatever else decides rows')
    .addOption(formatOption('tree', 'json', 'mermaid'))
    .action(run('runTrace'));

  withSharedFlags(program.command('diff').description('show what changed in the lineage'))
    .argument('<old>', 'a folder, an export .zip or a git revision')
    .argument('<new>', 'likewise; . for the working folder as it is')
    .addOption(formatOption('text', 'markdown', 'json'))
    .option('--fail-on-breaking', 'exit with 1 when a column that another job reads disappears')
    .action(run('runDiff'));

  analysisCommand(program, 'report', 'write the mapping, load specifications, a privacy audit or a migration plan')
    .addOption(new Option('--kind <kind>', 'which of them').choices(REPORT_KINDS).default('mapping'))
    .requiredOption(
      '--out <file>',
      'an .html or .xlsx file; also .csv for the mapping, and .md or .json for the others',
    )
    .action(run('runReport'));

  analysisCommand(program, 'definitions', 'list the tables, views and procedures that jobs use, defined or not')
    .addOption(new Option('--query', 'print the read-only query that fetches what is missing').conflicts('format'))
    .option('--server <name>', 'only this server or database, by its name in the list or a part of it')
    .addOption(formatOption('text', 'json'))
    .action(run('runDefinitions'));

  const runs = analysisCommand(program, 'runs', "turn Talend's Stats & Logs into real runs; lists them by default");
  withLogFlags(runs.optionsGroup('Logs:'), { isRequired: true })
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
    .action(run('runRuns'));

  analysisCommand(program, 'kit', 'write the routine, joblet and sidecars with which jobs report their own runs')
    .requiredOption('--out <dir>', 'the folder for openlineage-kit.zip and the sidecars')
    .action(run('runKit'));

  analysisCommand(program, 'mcp', "answer an AI assistant's questions over standard input and output").action(
    run('runMcp'),
  );

  withCacheFlags(program.command('lsp'))
    .description('run the language server')
    .option('--stdio', 'talk over standard input and output')
    // Editors add their own, such as --node-ipc and --clientProcessId, which the server reads from the process.
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async ({ cache }: { cache?: string | false }) =>
      (await import('../lsp/server')).startLanguageServer(cache),
    );

  return program;
}

function analysisCommand(program: Command, name: string, summary: string): Command {
  return withSharedFlags(program.command(name).description(summary).argument('<path...>', PATH_HELP));
}

/** The commands are imported when one runs, so that `--help` does not wait for the analysis to load. */
function run(name: keyof typeof Commands): (...values: unknown[]) => Promise<void> {
  return async (...values) => {
    const command = (await import('./commands'))[name] as (...values: unknown[]) => Promise<ExitCode>;
    process.exitCode = await command(...values);
  };
}

function fail(error: unknown): void {
  const isHelp = error instanceof CommanderError && error.exitCode === 0;
  // Commander has already printed its own.
  if (!(error instanceof CommanderError)) tell(`error: ${messageOf(error)}`);
  const candidates = error instanceof Refusal ? error.candidates : [];
  for (const candidate of candidates.slice(0, LISTED_CANDIDATES)) tell(`  ${candidate}`);
  if (candidates.length > LISTED_CANDIDATES) tell(`  and ${candidates.length - LISTED_CANDIDATES} more`);
  process.exitCode = isHelp ? EXIT.done : EXIT.nothingDone;
}

if (isMainThread) {
  guardOutput();
  tuneEngine();
  createProgram().parseAsync().catch(fail);
} else void import('../api/worker');
