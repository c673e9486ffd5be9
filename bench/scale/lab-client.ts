import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import type { Lab } from '../../e2e/lab/lab';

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
    const headers = {
      authorization: `Bearer ${this.#token}`,
      'accept-encoding': 'gzip',
      'content-type': method === 'PATCH' ? 'application/json-patch+json' : 'application/json',
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const options = { host: '127.0.0.1', port: this.#lab.port, method, path, headers, agent: this.#agent };
      request(options, resolve).on('error', reject).end(JSON.stringify(body));
    });
    const zipped = response.headers['content-encoding'] === 'gzip';
    const text = (await buffer(zipped ? response.pipe(createGunzip()) : response)).toString();
    if ((response.statusCode ?? 0) >= 300) throw new Error(`${method} ${path}: ${text}`);
    return JSON.parse(text) as Reply;
  }

  async countPods(): Promise<number> {
    const { items, metadata } = await this.send<Page<unknown>>('GET', '/api/v1/pods?limit=1');
    return items.length + (metadata.remainingItemCount ?? 0);
  }
}
