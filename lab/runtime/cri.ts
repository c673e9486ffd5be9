// The messages of cri.proto that the runtime reads, as @grpc/proto-loader decodes them.
import type { status } from '@grpc/grpc-js';

export const SandboxState = { ready: 0, notReady: 1 } as const;
export const ContainerState = { created: 0, running: 1, exited: 2 } as const;

export interface Id {
  id: string;
}

export interface SandboxConfig {
  logDirectory: string;
  labels: Record<string, string>;
}

export interface ContainerConfig {
  image: Id;
  command: string[];
  args: string[];
  envs: { key: string; value: string }[];
  labels: Record<string, string>;
  logPath: string;
  linux: { resources: { memoryLimit: number } | null } | null;
}

/** An empty field matches everything. */
export interface Filter {
  id: string;
  sandboxId?: string;
  state: { state: number } | null;
  labels: Record<string, string>;
}

export interface ExecResult {
  stdout: Buffer;
  stderr: Buffer;
  exitCode: number;
}

/** The kubelet acts on the code, and copies the message into events. */
export class RpcError extends Error {
  readonly code: status;

  constructor(code: status, message: string) {
    super(message);
    this.code = code;
  }
}

/** The time in nanoseconds, as text because it is too large for a number. */
export function now(): string {
  return `${Date.now()}000000`;
}
