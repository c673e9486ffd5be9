import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { ProbedeckError } from '../model/api/errors';
import { maskText } from '../model/masking/masking';
import { truncate } from '../model/text/format';
import { stripTerminalEscapes, visible } from '../model/text/visible';

const TIME_LIMIT_MS = 120_000;

/** Set where Probedeck is started from a hook or an alias. They would point Git at another repository or index. */
const OF_ANOTHER_REPOSITORY = /^GIT_(?:DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|PREFIX|NAMESPACE)$/;
const NO_PROMPTS = { GIT_TERMINAL_PROMPT: '0', GCM_INTERACTIVE: 'never' };
/** Even plumbing runs some hooks, and a file system monitor. */
const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false'];

interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  hooks?: boolean;
  timeLimitMs?: number;
}

interface GitResult {
  ok: boolean;
  stdout: string;
  /** Not masked yet. */
  stderr: string;
}

/** Without the user's name too, since a token may stand in its place. */
export function withoutCredentials(text: string): string {
  return text.replace(/(?<=:\/\/)\S{1,2000}@/g, '');
}

/** What Git or a remote printed, fit for a page. */
export function toMessage(printed: string): string {
  const lines = stripTerminalEscapes(printed)
    .split(/[\r\n]/)
    .map((line) => line.replace(/^(?:fatal|error|remote):/, '').trim())
    .filter((line) => line && !line.startsWith('hint:'));
  return truncate(visible(maskText(withoutCredentials(lines.join(' ')))), 1000);
}

/** Rejects only if Git cannot be started, or does not finish. */
export function tryGit(folder: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const { input, env, hooks, timeLimitMs = TIME_LIMIT_MS } = options;
  const inherited = Object.entries(process.env).filter(([name]) => !OF_ANOTHER_REPOSITORY.test(name));
  // Detached, it has no terminal on which ssh or gpg could ask for a passphrase.
  const detached = process.platform !== 'win32';
  const child = spawn('git', ['-C', folder, ...(hooks ? [] : NO_HOOKS), ...args], {
    env: { ...(Object.fromEntries(inherited) as NodeJS.ProcessEnv), ...NO_PROMPTS, ...env },
    detached,
  });
  // It may exit without reading its input, and its status then says why.
  child.stdin.on('error', () => {}).end(input);

  let deadline: NodeJS.Timeout;
  return new Promise<GitResult>((resolve, reject) => {
    const output = Promise.all([text(child.stdout), text(child.stderr)]);
    deadline = setTimeout(() => {
      if (child.pid && child.exitCode === null && !child.signalCode) process.kill(detached ? -child.pid : child.pid);
      const advice = 'It may be waiting for a password or a passphrase. Run it once in a terminal.';
      reject(new ProbedeckError('git-failed', `git ${args[0]} did not finish in ${timeLimitMs / 1000} s. ${advice}`));
    }, timeLimitMs);
    child.on('error', (cause) =>
      reject(new ProbedeckError('git-failed', 'Git cannot be started. Install it, and put it on PATH.', { cause })),
    );
    child.on('close', (status) =>
      output.then(([stdout, stderr]) => resolve({ ok: status === 0, stdout, stderr }), reject),
    );
  }).finally(() => clearTimeout(deadline));
}

/** Resolves to its output, without the last line break. */
export async function git(folder: string, args: string[], options?: GitOptions): Promise<string> {
  const { ok, stdout, stderr } = await tryGit(folder, args, options);
  if (ok) return stdout.replace(/\n$/, '');
  throw new ProbedeckError('git-failed', `git ${args[0]} failed: ${toMessage(stderr)}`);
}

/** For a question to which Git's failure is the answer. */
export async function gitOrNull(folder: string, args: string[]): Promise<string | null> {
  const { ok, stdout } = await tryGit(folder, args);
  return ok ? stdout.replace(/\n$/, '') : null;
}
