import { InvalidArgumentError, Option, type Command } from 'commander';

const TARGETS = ['marquez', 'datahub', 'openmetadata', 'generic'];
const KINDS = ['run', 'job', 'dataset'];

export const CONNECTION_HELP = `
Without --url, the address comes from openlineage.yml or OPENLINEAGE_URL.
An API key is read from OPENLINEAGE_API_KEY.`;

/** Which events `export` and `emit` make. */
export function withEventFlags(command: Command): Command {
  return command
    .optionsGroup('Events:')
    .option('--folder <glob>', 'only jobs in or below this Studio folder (repeatable)', collect)
    .option('--tag <tag>', 'only jobs that have this tag, or use a dataset that has it (repeatable)', collect)
    .option('--kind <kinds>', 'run, job or dataset events, or several with commas (default: run)', parseKinds)
    .addOption(new Option('--per <unit>', 'an event for each job (default), or each output').choices(['job', 'output']))
    .option('--nest', 'nest each job under the job that calls it')
    .option('--no-column-lineage', 'leave column lineage out')
    .option('--ownership', "name each job's author as its owner");
}

export function targetOption(description: string): Option {
  return new Option('--target <name>', description).choices(TARGETS);
}

/** How to reach a server, apart from its `--url`. */
export function withConnectionFlags(command: Command): Command {
  return command
    .addOption(targetOption('the kind of server, which sets the path and avoids its traps'))
    .option('--endpoint <path>', 'the path below the address, in place of the usual one')
    .option('--api-key-header <name>', 'send the key in this header, not as a bearer token')
    .option('--header <header>', 'another header, as "Name: value" (repeatable)', collect)
    .option('--timeout <seconds>', 'for each request (default: 30)', parseSeconds)
    .option('--retries <count>', 'after a passing fault (default: 3)', parseCount)
    .option('--proxy <url>', 'in place of HTTPS_PROXY and HTTP_PROXY')
    .option('--ca-file <file>', "a private CA's certificate");
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function parseKinds(value: string, earlier: string[] = []): string[] {
  const kinds = value.split(',').map((kind) => kind.trim().toLowerCase());
  if (kinds.every((kind) => KINDS.includes(kind))) return [...earlier, ...kinds];
  throw new InvalidArgumentError(`Allowed choices are ${KINDS.join(', ')}.`);
}

function parseSeconds(value: string): number {
  const seconds = Number(value.replace(/s$/, ''));
  if (seconds > 0 && seconds <= 86_400) return seconds;
  throw new InvalidArgumentError('Give a number of seconds above 0, such as 30.');
}

export function parseCount(value: string): number {
  if (/^\d{1,3}$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number, such as 3.');
}

export function withCacheFlags(command: Command): Command {
  return command
    .option('--cache <dir>', 'keep the index here between runs (default: in your cache folder)')
    .option('--no-cache', 'analyse every job anew, and keep nothing');
}

export function withSharedFlags(command: Command): Command {
  return withCacheFlags(command)
    .option('--context <name>', "the Talend context to use in place of each job's default")
    .option('--job <glob>', 'only jobs whose name or folder/name matches (repeatable)', collect)
    .option('--config <file>', 'use this file in place of talend-lineage.yaml')
    .option('--context-folder <dir>', 'also look here for context files (repeatable)', collect)
    .option('--definitions <path>', "also read SQL scripts or a catalog query's result here (repeatable)", collect);
}

export function withLastRunFlags(command: Command): Command {
  return withLogFlags(command.optionsGroup("Attach each job's last real run:")).option(
    '--last-runs-from <url>',
    "from Marquez's API",
  );
}

export function withLogFlags(command: Command, { isRequired = false } = {}): Command {
  const stats = new Option('--stats <file>', 'stats_file.txt, or its table as CSV (repeatable; the name may hold *)');
  return command
    .addOption(stats.argParser(collect).makeOptionMandatory(isRequired))
    .option('--meter <file>', 'meter_file.txt, for row counts (likewise)', collect)
    .option('--time-zone <zone>', "of the times in the files, such as Europe/Paris (default: this machine's)")
    .option('--encoding <name>', 'of the files, if not UTF-8, UTF-16, ISO-8859-15 or Windows-1252')
    .addOption(new Option('--date-order <order>', 'for dates such as 01/02/2024').choices(['dmy', 'mdy']))
    .option('--abort-after <time>', 'a run with no row for this long counts as aborted (default: 24h)');
}

export function formatOption(...formats: string[]): Option {
  return new Option('--format <format>', 'how to print it').choices(formats).default(formats[0]);
}
