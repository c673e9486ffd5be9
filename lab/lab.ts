import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runProgram, type ProgramOptions } from './run-program';
import { readScenarios } from './scenarios';

const CLUSTER_SCRIPT = fileURLToPath(new URL('cluster', import.meta.url));

/** Only `admin` has permissions; the others get what a test binds to them. */
export type LabUser = 'admin' | 'viewer' | 'editor';

export interface LabOptions {
  /** Only etcd and the API server: nothing is scheduled or run. */
  bare?: boolean;
  /** The longest CrashLoopBackOff, such as `10s`. The kubelet's own is five minutes. */
  backoff?: string;
  signal?: AbortSignal;
}

/** A sentence that says what this machine lacks, or null when it can install and run the lab. */
export async function whyLabCannotRun(): Promise<string | null> {
  if (process.platform !== 'linux') return 'The lab needs Linux.';
  return runProgram(CLUSTER_SCRIPT, ['check']).then(
    () => null,
    (error: Error) => error.message,
  );
}

/** Fetches the lab's programs unless they are cached, first printing what it fetches and where to. */
export async function installLab(options: { signal?: AbortSignal } = {}): Promise<void> {
  await runProgram(CLUSTER_SCRIPT, ['install'], { echo: true, signal: options.signal });
}

/** The path of a real deploy tool, forge or Node release, which is first fetched unless it is cached. It needs no lab to run. */
export async function fetchTool(
  tool: 'helm 3' | 'helm 4' | 'kustomize' | 'kubectl' | 'gitea' | 'tofu' | `node ${string}`,
): Promise<string> {
  return (await runProgram(CLUSTER_SCRIPT, tool.split(' '))).trim();
}

/** The lab on one port. It keeps no state of its own, so any process can make one to reach a running lab. */
export class Lab {
  readonly port: number;
  /** Holds the kubeconfigs, the logs and `static-pods/`. */
  readonly dir: string;

  constructor(port: number) {
    this.port = port;
    this.dir = resolve(tmpdir(), `probedeck-lab-${port}`);
  }

  /** The path of a user's kubeconfig. */
  kubeconfig(user: LabUser = 'admin'): string {
    return join(this.dir, `${user}.kubeconfig`);
  }

  /** Starts an empty cluster, in place of any lab already on this port. */
  up({ bare, backoff, signal }: LabOptions = {}): Promise<void> {
    return this.#cluster(bare ? ['up', '--bare'] : ['up'], { env: { LAB_BACKOFF: backoff }, signal });
  }

  /** Ends every process and removes `dir`. Safe to call when the lab is not up. */
  down(): Promise<void> {
    return this.#cluster(['down'], { detached: true });
  }

  /** Breaks open connections to the API and refuses new ones. The pods run on. */
  offline(): Promise<void> {
    return this.#cluster(['offline']);
  }

  online(): Promise<void> {
    return this.#cluster(['online']);
  }

  /** Kills the API server, and resolves when its successor is ready. */
  restartApi(): Promise<void> {
    return this.#cluster(['restart-api']);
  }

  /** Runs kubectl as admin and resolves to its output. */
  kubectl(args: string[], options: { input?: string } = {}): Promise<string> {
    const env = { KUBECONFIG: this.kubeconfig(), KUBECACHEDIR: join(this.dir, 'kubectl-cache'), KUBERC: 'off' };
    return runProgram(join(this.dir, 'bin', 'kubectl'), args, { env, input: options.input });
  }

  /** Runs a real Helm as admin, first fetching it unless it is cached. */
  async helm(major: 3 | 4, args: string[]): Promise<string> {
    return runProgram(await fetchTool(`helm ${major}`), args, {
      env: { KUBECONFIG: this.kubeconfig(), HOME: this.dir, KUBECACHEDIR: join(this.dir, 'kubectl-cache') },
    });
  }

  /** Applies every scenario, or the `shop` namespace and only the named workloads. */
  async applyScenarios(names?: string[]): Promise<void> {
    await this.kubectl(['apply', '-f', '-'], { input: await readScenarios(names) });
  }

  async #cluster(args: string[], options: ProgramOptions = {}): Promise<void> {
    const env = { ...options.env, LAB_PORT: String(this.port), LAB_DIR: this.dir };
    await runProgram(CLUSTER_SCRIPT, args, { ...options, env });
  }
}
