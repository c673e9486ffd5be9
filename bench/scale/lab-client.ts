import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { basename, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import type { Lab } from '../../lab/lab';

export interface Page<Item> {
  metadata: { continue?: string; remainingItemCount?: number };
  items: Item[];
}

/** The lab's API, with none of Probedeck's code on the way. */
export class LabClient {
  readonly #lab: Lab;
  readonly #agent: Agent;
  readonly #token: string | undefined;

  constructor(lab: Lab) {
    this.#lab = lab;
    this.#agent = new Agent({ keepAlive: true, ca: readFileSync(join(lab.dir, 'tls.crt')) });
    this.#token = /token: "(\w+)"/.exec(readFileSync(lab.kubeconfig(), 'utf8'))?.[1];
  }

  async send<Reply>(method: string, path: string, body?: unknown): Promise<Reply> {
    const response = await this.#open(method, path, body);
    const zipped = response.headers['content-encoding'] === 'gzip';
    const text = (await buffer(zipped ? response.pipe(createGunzip()) : response)).toString();
    if ((response.statusCode ?? 0) >= 300) throw new Error(`${method} ${path}: ${text}`);
    return JSON.parse(text) as Reply;
  }

  /** Resolves once the watch is open, to when it will bring the object in a state that `isAwaited`. */
  async watchFor<Item>(path: string, isAwaited: (item: Item) => boolean): Promise<{ heardAt: Promise<number> }> {
    const query = `watch=true&resourceVersion=0&fieldSelector=metadata.name=${basename(path)}`;
    const response = await this.#open('GET', `${dirname(path)}?${query}`);
    const hear = async (): Promise<number> => {
      for await (const line of createInterface(response)) {
        if (isAwaited((JSON.parse(line) as { object: Item }).object)) return performance.now();
      }
      throw new Error(`The watch of ${path} ended.`);
    };
    return { heardAt: hear().finally(() => response.destroy()) };
  }

  async countPods(): Promise<number> {
    const { items, metadata } = await this.send<Page<unknown>>('GET', '/api/v1/pods?limit=1');
    return items.length + (metadata.remainingItemCount ?? 0);
  }

  #open(method: string, path: string, body?: unknown): Promise<IncomingMessage> {
    const headers = {
      authorization: `Bearer ${this.#token}`,
      'accept-encoding': 'gzip',
      'content-type': method === 'PATCH' ? 'application/json-patch+json' : 'application/json',
    };
    return new Promise((resolve, reject) => {
      const options = { host: '127.0.0.1', port: this.#lab.port, method, path, headers, agent: this.#agent };
      request(options, resolve).on('error', reject).end(JSON.stringify(body));
    });
  }
}
