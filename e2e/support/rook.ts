import { setTimeout } from 'node:timers/promises';
import type { Lab } from '../../lab/lab';
import { createOwner, installCrds } from './custom-resources';
import { app, read, workload } from './manifests';

const CLUSTER = { apiVersion: 'ceph.rook.io/v1', kind: 'CephCluster', metadata: { name: 'store' }, spec: {} };
const MONS = ['a', 'b'].map((id) => `rook-ceph-mon-${id}`);
/** Too short for these mons, which take 1.5 s to answer. */
const DEFAULT_PROBE = {
  httpGet: { path: '/healthz', port: 8080 },
  initialDelaySeconds: 3,
  periodSeconds: 3,
  timeoutSeconds: 1,
};

export interface Rook {
  /** As when the operator's pod restarts: it writes every Deployment again. */
  restart(): Promise<void>;
  stop(): Promise<void>;
}

/** Acts as Rook does for mons: whenever the CephCluster changes, it overwrites their Deployments from it. */
export async function startRook(lab: Lab, namespace: string): Promise<Rook> {
  await installCrds(lab, [CLUSTER]);
  const metadata = await createOwner(lab, namespace, CLUSTER);
  let generation = 0;

  async function reconcile(verb: 'create' | 'replace', always: boolean): Promise<void> {
    const cluster = await read(lab, namespace, 'cephcluster/store');
    if (cluster.metadata.generation === generation && !always) return;
    ({ generation } = cluster.metadata);
    const { disabled, probe = {} } = cluster.spec.healthCheck?.livenessProbe?.mon ?? {};
    const numbers = Object.entries(probe).filter(([, value]) => typeof value === 'number' && value !== 0);
    const livenessProbe = disabled ? undefined : { ...DEFAULT_PROBE, ...Object.fromEntries(numbers) };
    const containers = [app({ name: 'mon', env: { DELAY_MS: '1500' }, livenessProbe })];
    const items = MONS.map((name) =>
      workload('Deployment', name, { metadata, containers, spec: { strategy: { type: 'Recreate' } } }),
    );
    await lab
      .kubectl([verb, '--validate=false', '-n', namespace, '--field-manager=rook', '-f', '-'], {
        input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
      })
      .catch((error: Error) => {
        // As a controller does, it tries again when a status write got in between.
        if (!error.message.includes('has been modified')) throw error;
        return reconcile(verb, true);
      });
  }

  await reconcile('create', true);
  let running = true;
  const watching = (async (): Promise<void> => {
    for (; running; await setTimeout(1000)) await reconcile('replace', false);
  })();
  return {
    restart: () => reconcile('replace', true),
    async stop() {
      running = false;
      await watching;
      await lab.kubectl(['delete', 'namespace', namespace, '--wait=false']);
    },
  };
}
