import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { fetchTool } from '../../lab/lab';
import { freePort } from '../../scripts/free-port';

const NOBODY = 65534;

const settings = (port: number): string => `
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[repository]
ENABLE_PUSH_CREATE_USER = true
DEFAULT_PUSH_CREATE_PRIVATE = false
[cron.update_checker]
ENABLED = false
`;

/** A real forge on loopback, with one user. Their first push to a repository creates it. */
export class Gitea {
  readonly user = 'tester';
  readonly password = 'only-for-this-test';
  origin = '';
  readonly #home = mkdtempSync(join(tmpdir(), 'probedeck-gitea-'));
  #server: ChildProcess | undefined;

  async start(): Promise<void> {
    const [home, port] = [this.#home, await freePort()];
    const [program, config] = [join(home, 'gitea'), join(home, 'app.ini')];
    // Gitea refuses to run as root, and nobody else can enter root's cache folder.
    const account = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : null;
    copyFileSync(await fetchTool('gitea'), program);
    writeFileSync(config, settings(port));
    if (account) for (const path of [home, config]) chownSync(path, account.uid, account.gid);

    const options = { ...account, cwd: home, env: { PATH: process.env.PATH, HOME: home, NODE_ENV: 'test' as const } };
    const run = (...args: string[]): Promise<unknown> => promisify(execFile)(program, ['-c', config, ...args], options);
    await run('migrate');
    const login = ['--username', this.user, '--password', this.password, '--email', 'tester@example.com'];
    await run('admin', 'user', 'create', ...login, '--must-change-password=false');

    const server = spawn(program, ['-c', config, 'web'], { ...options, stdio: ['ignore', 'ignore', 'inherit'] });
    this.#server = server;
    this.origin = `http://127.0.0.1:${port}`;
    while (!(await fetch(`${this.origin}/api/healthz`).catch(() => null))?.ok) {
      if (server.exitCode !== null) throw new Error(`Gitea exited with ${server.exitCode}.`);
      await setTimeout(100);
    }
  }

  /** With the user's credentials in it. */
  remoteUrl(repository: string, password = this.password): string {
    return `${this.origin.replace('://', `://${this.user}:${password}@`)}/${this.user}/${repository}.git`;
  }

  async stop(): Promise<void> {
    if (this.#server?.kill('SIGKILL')) await once(this.#server, 'exit');
    rmSync(this.#home, { recursive: true, force: true });
  }
}
