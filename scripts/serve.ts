import { join } from 'node:path';
import { DIST } from './paths';
import { runAttached } from './run-attached';

/** Where the user typed the command. npm moves to the checkout, but their relative paths mean this folder. */
export const USER_CWD = process.env.INIT_CWD ?? process.cwd();

/** Runs the built `probedeck serve` until it ends, and resolves to its exit status. */
export function serve(flags: string[], signal: AbortSignal): Promise<number> {
  return runAttached(process.execPath, [join(DIST, 'cli', 'main.js'), 'serve', ...flags], { signal, cwd: USER_CWD });
}
