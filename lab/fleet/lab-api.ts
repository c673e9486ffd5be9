import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { Agent, request } from 'node:https';
import { text } from 'node:stream/consumers';

export interface StoredObject {
  kind: string;
  metadata: { name: string; namespace: string; uid: string };
}

export type Send = (method: 'POST' | 'PUT', path: string, body: object) => Promise<StoredObject>;

/** Reads only the kubeconfig that `cluster up` writes, so that a fleet cannot be loaded into a real cluster. */
export function connectToLab(kubeconfigPath: string | undefined): Send {
  const kubeconfig = kubeconfigPath ? readFileSync(kubeconfigPath, 'utf8') : '';
  const cluster = /name: lab, cluster: {server: "(https:\/\/127\.0\.0\.1:\d+)", certificate-authority: (.*?)}/;
  const [, server, authority] = cluster.exec(kubeconfig) ?? [];
  const [, token] = /token: "(\w+)"/.exec(kubeconfig) ?? [];
  if (!server || !authority || !token) throw new Error("KUBECONFIG must be the lab's kubeconfig.");

  const agent = new Agent({ keepAlive: true, ca: readFileSync(authority) });
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', 'user-agent': 'lab-load' };
  return async (method, path, body) => {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(server + path, { method, agent, headers }, resolve)
        .on('error', reject)
        .end(JSON.stringify(body));
    });
    const reply = await text(response);
    if (response.statusCode !== 200 && response.statusCode !== 201) throw new Error(`${path}: ${reply}`);
    return JSON.parse(reply) as StoredObject;
  };
}
