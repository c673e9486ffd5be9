import { basename } from 'node:path';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { SEVERITIES } from '@/lib/model/api/audit';
import packageJson from '../package.json';
import { isProbedeckError } from '@/lib/model/api/errors';
import { ORIGIN_ADVICE, parseOrigin } from '@/lib/config/origin';
import { LOG_FORMATS } from '@/lib/log/log';
import type { AuditFlags } from './audit';
import { keepHeapSmall, delayOptimisation } from './v8-flags';
import { EXIT_STATUS } from './exit-status';
import type { FixFlags } from './fix';
import { addMetricsFlags } from './metrics-flags';
import type { ServeFlags } from './serve';
import type { SetFlags } from './set';
import { addSourceFlags } from './source-flags';
import { printError } from './terminal';
import type { TriageFlags } from './triage';
import type { TuneFlags } from './tune';

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('The port must be a number from 0 to 65535.');
}

function parseUrl(text: string): URL {
  const url = parseOrigin(text);
  if (url) return url;
  throw new InvalidArgumentError(`It must be ${ORIGIN_ADVICE}.`);
}

function parseDays(text: string): number {
  if (/^[1-9]\d{0,3}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number of days, from 1 to 9999.');
}

function addGlob(glob: string, earlier: string[] = []): string[] {
  if (glob.trim() !== '') return [...earlier, glob];
  throw new InvalidArgumentError('A glob cannot be empty.');
}

function addEditFlags(command: Command): Command {
  return addSourceFlags(command)
    .option('--exclude <glob...>', 'skip these files and folders (repeatable)', addGlob)
    .option('--allow-side-effects', 'make an edit that changes more than was asked, if no narrower one is found')
    .option('--write', 'edit the files instead of printing a diff');
}

// kubectl runs a plugin by the name of its file.
const isKubectlPlugin = basename(process.argv[1] ?? '') === 'kubectl-probedeck';

const program = new Command(isKubectlPlugin ? 'kubectl probedeck' : 'probedeck')
  .description(packageJson.description)
  .version(packageJson.version)
  .hook('preAction', delayOptimisation)
  .exitOverride();

// Each command is imported when it runs, so that --help and a mistyped flag respond quickly.
addMetricsFlags(addSourceFlags(program.command('serve', { isDefault: true })))
  .description('open the dashboard')
  .option('--port <number>', 'the port to listen on, or 0 for any free port', parsePort, 4466)
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .option('--url <address>', 'the public URL, when running behind a TLS proxy', parseUrl)
  .option('--read-only', 'do not allow any changes')
  .addOption(
    new Option('--repo <path>', 'the Git checkout in which "Make it permanent" makes a branch').conflicts([
      'filename',
      'demo',
    ]),
  )
  .option('--data-dir <folder>', 'the folder that stores changes and history')
  .option(
    '--history-days <number>',
    'days of history to keep, saved for later runs (default: the saved value, or 14)',
    parseDays,
  )
  .option('--label <text>', 'a name to show in the header, such as "Production"')
  .addOption(new Option('--log-format <format>', 'the log format').choices(LOG_FORMATS).default('text'))
  .option('--no-open', 'do not open a browser')
  .hook('preAction', keepHeapSmall)
  .action(async (flags: ServeFlags) => (await import('./serve')).serve(flags));

addMetricsFlags(addSourceFlags(program.command('triage')))
  .description('list failing containers and their causes')
  .addOption(new Option('-o, --output <format>', 'the output format').choices(['table', 'json']).default('table'))
  .action(async (flags: TriageFlags) => (await import('./triage')).triage(flags));

addMetricsFlags(addSourceFlags(program.command('tune')))
  .description('rank probes by their measured headroom, and recommend values')
  .addOption(
    new Option('-o, --output <format>', 'the output format').choices(['table', 'json', 'csv']).default('table'),
  )
  .option('--data-dir <folder>', 'the folder in which "serve" stores history')
  .action(async (flags: TuneFlags) => (await import('./tune')).tune(flags));

addMetricsFlags(addSourceFlags(program.command('audit')))
  .description('check probes for risky settings, and fail on severe findings')
  .addOption(
    new Option('-o, --output <format>', 'the output format')
      .choices(['table', 'json', 'sarif', 'junit'])
      .default('table'),
  )
  .addOption(
    new Option('--fail-on <severity>', 'exit with code 1 if a finding has this severity or higher')
      .choices([...SEVERITIES, 'none'])
      .default('critical'),
  )
  .addOption(
    new Option(
      '--min-severity <severity>',
      'only count the findings below this severity (default: warning for a table; JSON lists all)',
    ).choices(SEVERITIES),
  )
  .option('--exclude <glob...>', 'skip these files and folders (repeatable)', addGlob)
  .option('--baseline <file>', 'fail only on findings that this saved output of "audit -o json" does not have')
  .option('--data-dir <folder>', 'also use the history that "serve" has stored in this folder')
  .option('--skip-unreadable', 'report unreadable input, but do not exit with code 2 for it')
  .action(async (flags: AuditFlags) => (await import('./audit')).audit(flags));

addEditFlags(program.command('fix'))
  .description('print a diff that fixes the probes in files')
  .option('--ensure', 'add missing probes to each container')
  .option('--rule <id...>', 'apply the fixes that audit offers for these rules, or for "all" (repeatable)')
  .action(async (flags: FixFlags) => (await import('./fix')).fix(flags));

addEditFlags(program.command('set'))
  .description('print a diff that sets fields of a probe in files')
  .argument('<KIND/NAME>', 'the workload, as in deployment/web')
  .argument('<PROBE.FIELD=VALUE...>', 'as in liveness.timeoutSeconds=9; null removes a field or a probe')
  .option('-c, --container <name>', 'the container, if the workload has several')
  .option('--in <name>', 'the file or environment, if several have this workload')
  .option('--all', 'change the workload in every file and environment that has it')
  .action(async (workload: string, assignments: string[], flags: SetFlags) =>
    (await import('./set')).set(workload, assignments, flags),
  );

// A command such as `head` may close the pipe before the output ends.
process.stdout.on('error', () => process.exit());

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode && EXIT_STATUS.error);
  if (isProbedeckError(error)) printError(error.message);
  else console.error(error);
  process.exit(EXIT_STATUS.error);
}
