// A container is a plain process. Its image, mounts and CPU limit are ignored.
import { spawn, type ChildProcess, type ChildProcessByStdio } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, closeSync, openSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { constants } from 'node:os';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { status } from '@grpc/grpc-js';
import { ContainerState, now, RpcError, type ContainerConfig, type ExecResult } from './cri';

const DEFAULT_COMMAND = 'lab-app';
const MEMORY_POLL_MS = 200;
const UNLIMITED_EXEC_SECONDS = 3600;

type Child = ChildProcessByStdio<null, Readable, Readable>;

/** Its fields are named as in cri.proto, so it is its own status reply. */
export interface Container extends ContainerConfig {
  id: string;
  sandboxId: string;
  imageRef: string;
  env: Record<string, string | undefined>;
  state: number;
  createdAt: string;
  startedAt?: string;
  finishedAt?: string;
  exitCode?: number;
  reason?: string;
  message?: string;
  child?: Child;
}

function spawnIn(container: Container, program: string, args: string[]): Child {
  const env = container.env as NodeJS.ProcessEnv;
  return spawn(program, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
}

export function exitCodeOf({ exitCode, signalCode }: ChildProcess): number {
  return signalCode ? 128 + constants.signals[signalCode] : (exitCode ?? 0);
}

/** In runc's words, since the product reads them in events. */
export function notOnPath(program: string): string {
  return `exec: "${program}": executable file not found in $PATH: unknown`;
}

function killGroup({ pid }: ChildProcess): void {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

function writeLog(child: Child, path: string): void {
  const log = openSync(path, 'w'); // stays writable after the kubelet deletes it
  child.on('close', () => closeSync(log));
  for (const stream of ['stdout', 'stderr'] as const) {
    createInterface(child[stream]).on('line', (line) => {
      appendFileSync(log, `${new Date().toISOString()} ${stream} F ${line}\n`);
    });
  }
}

/** By polling, since the lab may not make cgroups. */
function enforceMemoryLimit(container: Container, child: Child): void {
  const limit = container.linux?.resources?.memoryLimit;
  if (!limit) return;
  const check = async (): Promise<void> => {
    const report = await readFile(`/proc/${child.pid}/status`, 'utf8').catch(() => '');
    if (Number(/RssAnon:\s*(\d+)/.exec(report)?.[1]) * 1024 > limit) {
      container.reason = 'OOMKilled';
      killGroup(child);
    }
  };
  const poll = setInterval(() => void check(), MEMORY_POLL_MS);
  child.on('exit', () => clearInterval(poll));
}

function markExited(container: Container, exitCode: number): void {
  container.state = ContainerState.exited;
  container.finishedAt = now();
  container.exitCode = exitCode;
  container.reason ??= exitCode === 0 ? 'Completed' : 'Error';
}

export async function startContainer(container: Container): Promise<void> {
  const [program = DEFAULT_COMMAND, ...args] = container.command;
  const child = spawnIn(container, program, [...args, ...container.args]);
  try {
    await once(child, 'spawn');
  } catch {
    container.reason = 'StartError';
    container.message = notOnPath(program);
    markExited(container, 128);
    throw new RpcError(status.UNKNOWN, container.message);
  }
  container.child = child;
  container.state = ContainerState.running;
  container.startedAt = now();
  child.on('exit', () => {
    killGroup(child);
    markExited(container, exitCodeOf(child));
  });
  writeLog(child, container.logPath);
  enforceMemoryLimit(container, child);
}

export async function stopContainer(container: Container | undefined, graceSeconds: number): Promise<void> {
  if (container?.state !== ContainerState.running || !container.child) return;
  const force = setTimeout(killGroup, graceSeconds * 1000, container.child);
  container.child.kill('SIGTERM');
  await once(container.child, 'exit');
  clearTimeout(force);
}

/** A further process, which ends with the container. */
export function spawnBeside(container: Container, [program = '', ...args]: string[]): Child {
  const child = spawnIn(container, program, args);
  const kill = (): void => killGroup(child);
  container.child?.once('exit', kill);
  child.on('close', () => container.child?.off('exit', kill));
  return child;
}

export function execInContainer(container: Container, command: string[], timeoutSeconds: number): Promise<ExecResult> {
  const [program = ''] = command;
  const child = spawnBeside(container, command);
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
  child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));

  return new Promise((resolve, reject) => {
    const giveUp = (): void => {
      reject(new RpcError(status.DEADLINE_EXCEEDED, `timeout ${timeoutSeconds}s exceeded`));
      killGroup(child);
    };
    const deadline = setTimeout(giveUp, (timeoutSeconds || UNLIMITED_EXEC_SECONDS) * 1000);
    child.on('error', () => reject(new RpcError(status.UNKNOWN, `failed to exec in container: ${notOnPath(program)}`)));
    child.on('close', () => {
      clearTimeout(deadline);
      resolve({ stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr), exitCode: exitCodeOf(child) });
    });
  });
}
