import { execFile, type ExecFileException } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import { describeFileError } from '../../text';
import { MissingProgram, RenderError } from './render-error';

const MAX_SECONDS = 60;
const MAX_OUTPUT_MIB = 64;
/** What a program needs to start, also through a version manager. */
const PASSED_ON =
  /^(?:PATH|HOME|USERPROFILE|SYSTEMROOT|(?:LOCAL)?APPDATA|(?:XDG|ASDF|MISE|AQUA)_\w+_(?:DIR|HOME|VERSION|CONFIG))$/i;

const limit = pLimit(Math.min(availableParallelism(), 8));

/** A program runs in a temporary folder that holds these files and nothing else. */
export interface Command {
  /** The first of these that is on PATH is run. */
  programs: [name: string, ...args: string[]][];
  /** What to do if there is none. */
  whenMissing: string;
  /** By relative path. */
  files: ReadonlyMap<string, Buffer | string>;
}

/** What a program says when it fails may quote a Secret, and must not be shown. */
export type Outcome = { output: string } | { errors: string };
export type Run = (command: Command) => Promise<Outcome>;

function environmentIn(folder: string): NodeJS.ProcessEnv {
  const none = join(folder, 'none');
  const passed = Object.entries(process.env).filter(([name]) => PASSED_ON.test(name));
  const homes = ['KUBECONFIG', 'HELM_PLUGINS', 'HELM_CACHE_HOME', 'HELM_CONFIG_HOME', 'HELM_DATA_HOME'];
  const own = [...homes.map((name) => [name, none]), ['KUBERC', 'off'], ['GIT_ALLOW_PROTOCOL', 'none']];
  return Object.fromEntries([...passed, ...own]) as NodeJS.ProcessEnv;
}

async function runIn(folder: string, { programs, whenMissing }: Command): Promise<Outcome> {
  for (const [name, ...args] of programs) {
    try {
      const { stdout } = await promisify(execFile)(name, args, {
        cwd: folder,
        env: environmentIn(folder),
        timeout: MAX_SECONDS * 1000,
        killSignal: 'SIGKILL',
        maxBuffer: MAX_OUTPUT_MIB * 2 ** 20,
      });
      return { output: stdout };
    } catch (error) {
      const { code, killed, stderr = '' } = error as ExecFileException;
      if (code === 'ENOENT') continue;
      if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
        throw new RenderError(`${name} printed more than ${MAX_OUTPUT_MIB} MiB`);
      if (killed) throw new RenderError(`${name} did not finish in ${MAX_SECONDS} s`);
      if (typeof code === 'string') throw new RenderError(`${name} could not be started (${code})`);
      return { errors: stderr };
    }
  }
  throw new MissingProgram(whenMissing);
}

async function runInCopy(command: Command): Promise<Outcome> {
  const folder = await mkdtemp(join(tmpdir(), 'probedeck-render-'));
  try {
    for (const [name, content] of command.files) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
    return await runIn(folder, command);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export const runProgram: Run = (command) =>
  limit(runInCopy, command).catch((error: unknown) => {
    if (error instanceof RenderError) throw error;
    throw new RenderError(`its files cannot be copied to ${tmpdir()}, because ${describeFileError(error)}`);
  });

/** Outcomes, by a digest of all that they depend on. */
export type Outcomes = Map<string, Promise<Outcome>>;

/** Runs a command only if neither `kept` nor `earlier` has its outcome, and keeps the outcome. */
export function runOnce(kept: Outcomes, earlier: Outcomes = new Map()): Run {
  return (command) => {
    const hash = createHash('sha256').update(JSON.stringify(command.programs));
    for (const [name, content] of command.files) hash.update(`\0${name}\0${content.length}\0`).update(content);
    const digest = hash.digest('hex');
    const outcome = kept.get(digest) ?? earlier.get(digest) ?? runProgram(command);
    kept.set(digest, outcome);
    outcome.catch(() => kept.delete(digest));
    return outcome;
  };
}
