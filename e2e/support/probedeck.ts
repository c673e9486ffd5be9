import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { Container, ContainerPage } from '../../lib/model/api/container';
import { proxyHeaders } from './proxy-sign-in';

export const BUILT_CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

export interface StartOptions {
  /** Another build than the checkout's. */
  cli?: string;
  /** Another Node than the one that runs the tests. */
  node?: string;
  env?: Record<string, string>;
  /** What its config file holds. */
  config?: object;
  /** Resolve once it listens, without waiting for the first sync. */
  unsynced?: boolean;
}

/** The built product, in a process and a home folder of its own. */
export class Probedeck {
  /** With the token. */
  url = '';
  origin = '';
  token = '';
  /** All that it has printed. */
  output = '';
  readonly home = mkdtempSync(join(tmpdir(), 'probedeck-test-'));
  #child: ChildProcess | undefined;

  static async start(flags: string[], options: StartOptions = {}): Promise<Probedeck> {
    const probedeck = new Probedeck();
    await probedeck.launch(flags, options);
    return probedeck;
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  /** After `halt`, this is a restart: the data folder is the same. */
  async launch(
    flags: string[],
    { node = process.execPath, cli = BUILT_CLI, env, config, unsynced }: StartOptions = {},
  ): Promise<void> {
    if (config) writeFileSync(join(this.home, 'config.json'), JSON.stringify(config));
    if (config) flags = [...flags, '--config', 'config.json'];
    const child = spawn(node, [cli, 'serve', '--port', '0', '--no-open', ...flags], {
      cwd: this.home,
      env: { PATH: process.env.PATH, HOME: this.home, NODE_ENV: 'production', ...env },
    });
    this.#child = child;
    this.output = '';
    this.url = await new Promise<string>((resolve, reject) => {
      const take = (chunk: Buffer): void => {
        const url = /(?:listens on |is showing .* at |"url":")(http:[^\s"]+)[\s"]/.exec((this.output += chunk))?.[1];
        if (url) resolve(url);
      };
      child.stdout.on('data', take);
      child.stderr.on('data', take);
      child.on('close', (code) => reject(new Error(`probedeck exited with ${code}: ${this.output}`)));
    });
    const { origin, searchParams } = new URL(this.url);
    this.origin = origin;
    this.token = searchParams.get('token') ?? env?.PROBEDECK_TOKEN ?? '';
    while (!unsynced && !(await fetch(`${origin}/readyz`)).ok) await setTimeout(100);
  }

  /** Resolves to its exit status, or to the signal that killed it. */
  async halt(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | NodeJS.Signals | null> {
    const child = this.#child;
    if (!child) return null;
    if (child.exitCode === null && child.signalCode === null) {
      child.kill(signal);
      await once(child, 'exit');
    }
    return child.exitCode ?? child.signalCode;
  }

  async stop(): Promise<void> {
    await this.halt();
    rmSync(this.home, { recursive: true, force: true });
  }

  /** As a script would call it: a GET, or a POST when there is a body. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests assert on the shape
  async api<Body = any>(
    path: string,
    body?: unknown,
    headers?: Record<string, string>,
  ): Promise<{ status: number; body: Body }> {
    const response = await fetch(`${this.origin}/api/${path}`, {
      method: body === undefined ? 'GET' : 'POST',
      headers: headers ?? { Authorization: `Bearer ${this.token}` },
      body: JSON.stringify(body),
    });
    return { status: response.status, body: (await response.json()) as Body };
  }

  /** As a signed-in person's browser would call it, if it was started with BEHIND_PROXY. */
  as(user: string, groups: string[] = []): { headers: Record<string, string>; api: Probedeck['api'] } {
    const headers = { ...proxyHeaders(user, groups), Origin: this.origin };
    return { headers, api: (path, body) => this.api(path, body, headers) };
  }

  /** Waits until the container is listed, and fits the condition. */
  async container(
    namespace: string,
    workload: string,
    { name = 'app', until = () => true }: { name?: string; until?: (container: Container) => unknown } = {},
  ): Promise<Container> {
    const deadline = Date.now() + 150_000;
    for (;;) {
      const { body } = await this.api<ContainerPage>(`containers?namespace=${namespace}&q=${workload}`);
      const found = body.containers.find(
        (container) => container.workload.name === workload && container.name === name,
      );
      if (found && until(found)) return found;
      if (Date.now() > deadline)
        throw new Error(`${workload}/${name} never came to be ${until}: ${JSON.stringify(found)}`);
      await setTimeout(200);
    }
  }
}
