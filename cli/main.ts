import { Command, CommanderError, InvalidArgumentError } from 'commander';
import packageJson from '../package.json';
import { isProbedeckError } from '@/lib/model/errors';
import type { ServeFlags } from './serve';
import { addSourceFlags } from './source-flags';
import { complain } from './terminal';

const COULD_NOT_DO_THE_JOB = 2;

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

const program = new Command('probedeck')
  .description(packageJson.description)
  .version(packageJson.version)
  .exitOverride();

// Each command is imported when it runs, so that --help and a mistyped flag answer at once.
addSourceFlags(program.command('serve', { isDefault: true }))
  .description('open the dashboard')
  .option('--port <number>', 'the port to listen on, or 0 for any free one', parsePort, 4466)
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .option('--read-only', 'refuse every change')
  .option('--data-dir <folder>', 'where changes are kept')
  .option('--label <text>', 'a name to show in the header, such as "Production"')
  .option('--no-open', 'do not open a browser')
  .action(async (flags: ServeFlags) => (await import('./serve')).serve(flags));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode && COULD_NOT_DO_THE_JOB);
  if (isProbedeckError(error)) complain(error.message);
  else console.error(error);
  process.exit(COULD_NOT_DO_THE_JOB);
}
