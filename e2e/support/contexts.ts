import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { freePort } from '../../scripts/free-port';
import type { Lab, LabUser } from '../../lab/lab';

interface ContextParts {
  cluster: object;
  user: object;
}

export function labContext(lab: Lab, user: LabUser = 'admin'): ContextParts {
  return {
    cluster: { server: `https://127.0.0.1:${lab.port}`, 'certificate-authority': join(lab.dir, 'tls.crt') },
    user: load(readFileSync(lab.kubeconfig(user), 'utf8')).users[0].user,
  };
}

/** Nothing listens at its address. */
export async function deadContext(): Promise<ContextParts> {
  return { cluster: { server: `https://127.0.0.1:${await freePort()}` }, user: { token: 'unused' } };
}

/** The first is the current one. */
export function kubeconfigOf(contexts: Record<string, ContextParts>): string {
  const entries = Object.entries(contexts);
  return JSON.stringify({
    'current-context': entries[0]?.[0],
    clusters: entries.map(([name, { cluster }]) => ({ name, cluster })),
    users: entries.map(([name, { user }]) => ({ name, user })),
    contexts: entries.map(([name]) => ({ name, context: { cluster: name, user: name } })),
  });
}
