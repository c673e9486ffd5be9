import { once } from 'node:events';
import { readFileSync, readlinkSync, realpathSync, writeFileSync } from 'node:fs';
import { Agent as HttpAgent, get, type IncomingMessage } from 'node:http';
import { Agent, createServer, request, type Server } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import type { Lab } from '../../lab/lab';
import { Probedeck } from '../../e2e/support/probedeck';
import { memoryOf } from './sampling';

/** The built Probedeck, behind a proxy that notes when it asks the lab for anything. */
export class Subject {
  readonly probedeck = new Probedeck();
  readonly clusterRequests: { at: number; url: string }[] = [];
  readonly #agent = new HttpAgent({ keepAlive: true });

  /** Runs `work` as soon as it listens. The proxy answers nothing before then, to keep its start out of any figure. */
  static async run<Result>(lab: Lab, work: (subject: Subject) => Promise<Result>): Promise<Result> {
    const subject = new Subject();
    const { probedeck } = subject;
    let release = (): void => {};
    const proxy = subject.#proxyTo(lab, new Promise((resolve) => (release = resolve)));
    try {
      await once(proxy.listen(0, '127.0.0.1'), 'listening');
      const { port } = proxy.address() as AddressInfo;
      const kubeconfig = join(probedeck.home, 'kubeconfig');
      writeFileSync(kubeconfig, readFileSync(lab.kubeconfig(), 'utf8').replace(`:${lab.port}"`, `:${port}"`));
      await probedeck.launch(['--kubeconfig', kubeconfig], { unsynced: true });
      release();
      return await work(subject);
    } finally {
      await probedeck.stop();
      proxy.close().closeAllConnections();
    }
  }

  /** In MB. Its process is the child that works in its home folder. */
  memory(when: 'now' | 'peak'): number {
    const children = readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8').trim().split(' ');
    const pid = children.find((child) => readlinkSync(`/proc/${child}/cwd`) === realpathSync(this.probedeck.home));
    if (!pid) throw new Error(`Probedeck has ended: ${this.probedeck.output}`);
    return memoryOf(Number(pid), when);
  }

  open(path: string): Promise<IncomingMessage> {
    const { origin, token } = this.probedeck;
    const options = { agent: this.#agent, headers: { authorization: `Bearer ${token}` } };
    return new Promise((resolve, reject) => {
      let answered = false;
      const call = get(`${origin}/api/${path}`, options, (reply) => {
        answered = true;
        resolve(reply);
      });
      // As a browser does, where the server closed an idle connection just as it was used again.
      call.on('error', (error) => (call.reusedSocket && !answered ? resolve(this.open(path)) : reject(error)));
    });
  }

  /** Milliseconds to the reply's last byte. */
  async time(path: string): Promise<number> {
    const startedAt = performance.now();
    const reply = await this.open(path);
    await once(reply.resume(), 'end');
    if (reply.statusCode !== 200) throw new Error(`/api/${path} answered ${reply.statusCode}.`);
    return performance.now() - startedAt;
  }

  /** Milliseconds for `/readyz`, on a connection of its own. */
  async timeProbe(): Promise<number> {
    const startedAt = performance.now();
    const call = get(`${this.probedeck.origin}/readyz`, { agent: false });
    const [reply] = (await once(call, 'response')) as [IncomingMessage];
    if (reply.resume().statusCode !== 200) throw new Error(`/readyz answered ${reply.statusCode}.`);
    return performance.now() - startedAt;
  }

  #proxyTo(lab: Lab, released: Promise<void>): Server {
    const [cert, key] = ['tls.crt', 'tls.key'].map((name) => readFileSync(join(lab.dir, name)));
    const agent = new Agent({ ca: cert, keepAlive: true });
    return createServer({ cert, key }, async (incoming, response) => {
      await released;
      const { method, headers, url = '' } = incoming;
      this.clusterRequests.push({ at: performance.now(), url });
      const upstream = request({ host: '127.0.0.1', port: lab.port, path: url, method, headers, agent }, (reply) => {
        response.writeHead(reply.statusCode ?? 502, reply.headers).flushHeaders();
        pipeline(reply, response, () => {});
      });
      incoming.pipe(upstream.on('error', () => response.destroy()));
    });
  }
}
