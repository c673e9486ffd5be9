import { join } from 'node:path';
import { afterAll, beforeAll, vi } from 'vitest';
import { tempTree } from '../../scripts/temp-tree';
import { onTestFinished } from '../../scripts/test-cleanup';
import { app, apply, HTTP_PROBE, read, workload, type WorkloadOptions } from '../support/manifests';
import { Probedeck, type StartOptions } from '../support/probedeck';
import { lab, LAB_AUTHORITY, LAB_SERVER, tokenOf } from './shared-lab';

type Fields = Record<string, unknown>;

export const RAISE_TIMEOUT = { liveness: { timeoutSeconds: 5 } };

/** A namespace that lasts as long as the file's tests, and kubectl within it. */
export function useNamespace(name: string, objects: Fields[] = []) {
  beforeAll(() => apply(lab, name, objects));
  afterAll(() => lab.kubectl(['delete', 'namespace', name, '--wait=false']));
  const kubectl = (...args: string[]) => lab.kubectl(['-n', name, ...args]);
  return {
    name,
    kubectl,
    apply: (...more: Fields[]) => apply(lab, name, more),
    read: (...what: string[]) => read(lab, name, ...what),
    patch: (what: string, patch: Fields) => kubectl('patch', what, '-p', JSON.stringify(patch)),
  };
}

/** The product, as the lab's admin, for all of a file's tests. */
export function useProbedeck(flags: string[] = []): Probedeck {
  const probedeck = new Probedeck();
  beforeAll(() => probedeck.launch(['--kubeconfig', lab.kubeconfig(), ...flags]));
  afterAll(() => probedeck.stop());
  return probedeck;
}

/** The product, for one test. */
export async function startProbedeck(flags: string[], options?: StartOptions): Promise<Probedeck> {
  const probedeck = new Probedeck();
  onTestFinished(() => probedeck.stop());
  await probedeck.launch(flags, options);
  return probedeck;
}

interface KubeconfigParts {
  cluster?: Fields;
  user?: Fields;
  namespace?: string;
}

export function kubeconfigText({
  cluster = { server: LAB_SERVER, 'certificate-authority': LAB_AUTHORITY },
  user = { token: tokenOf('admin') },
  namespace,
}: KubeconfigParts): string {
  return JSON.stringify({
    'current-context': 'lab',
    clusters: [{ name: 'lab', cluster }],
    users: [{ name: 'someone', user }],
    contexts: [{ name: 'lab', context: { cluster: 'lab', user: 'someone', namespace } }],
  });
}

/** The flags for a kubeconfig that lasts for one test. What is left out is as for the lab's admin. */
export function kubeconfigFlags(parts: KubeconfigParts): string[] {
  return ['--kubeconfig', join(tempTree({ config: kubeconfigText(parts) }), 'config')];
}

/** A workload with a liveness probe. */
export function probed(kind: string, name: string, options: WorkloadOptions = {}): Fields {
  return workload(kind, name, { containers: [app({ livenessProbe: HTTP_PROBE })], ...options });
}

/** A Deployment of one container with these fields. */
export function single(name: string, fields: object): Fields {
  return workload('Deployment', name, { containers: [app({ ...fields })] });
}

/** A Deployment with no pods, for the tests that need none. */
export function idle(name: string, options: WorkloadOptions = {}): Fields {
  return probed('Deployment', name, { ...options, spec: { replicas: 0, ...options.spec } });
}

export const WITH_SIDECAR = {
  initContainers: [
    app({ name: 'migrate', command: ['true'], ports: [] }),
    app({ name: 'proxy', restartPolicy: 'Always', env: { PORT: '9090' }, livenessProbe: HTTP_PROBE }),
  ],
};

const JOB_SPEC = { template: { spec: { restartPolicy: 'Never', containers: [app({ livenessProbe: HTTP_PROBE })] } } };

export function job(name: string): Fields {
  return { apiVersion: 'batch/v1', kind: 'Job', metadata: { name }, spec: { ...JOB_SPEC, suspend: true } };
}

export function cronJob(name: string): Fields {
  const spec = { schedule: '@daily', suspend: true, jobTemplate: { spec: JOB_SPEC } };
  return { apiVersion: 'batch/v1', kind: 'CronJob', metadata: { name }, spec };
}

export function refusal(status: number, code: string) {
  return { status, body: { error: { code } } };
}

/** Waits until the assertions hold. `expect.poll` loses track of its test when tests run side by side. */
export function eventually<Result>(check: () => Promise<Result>): Promise<Result> {
  return vi.waitFor(check, { timeout: 90_000, interval: 200 });
}
