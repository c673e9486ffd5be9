import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:https';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect } from 'vitest';
import { uidOf, type SourceRecord } from '../../lib/model/kubernetes/records';
import { collectionPath } from '../../lib/sources/cluster/client/api-paths';
import { ClusterSource } from '../../lib/sources/cluster/cluster-source';
import { TIME_LIMITS, type TimeLimits } from '../../lib/sources/cluster/time-limits';
import { KINDS } from '../../lib/sources/kinds';
import { tempTree } from '../../scripts/temp-tree';
import { onTestFinished } from '../../scripts/test-cleanup';
import { app } from '../support/manifests';
import { WIDE_CHARACTER } from './fault-kinds';
import { isOf, startFaultyLink } from './faulty-link';
import { eventually, kubeconfigText } from './fixtures';
import { LAB_AUTHORITY, LAB_SERVER, tokenOf } from './shared-lab';

/** As the lab's admin, past the proxy. kubectl would take many times the CPU. */
export async function callLab(method: string, path: string, body?: object) {
  const type = method === 'PATCH' ? 'application/strategic-merge-patch+json' : 'application/json';
  const headers = { authorization: `Bearer ${tokenOf('admin')}`, 'content-type': type };
  const call = request(LAB_SERVER + path, { method, headers, ca: readFileSync(LAB_AUTHORITY) });
  const [response] = await once(call.end(body && JSON.stringify(body)), 'response');
  const reply = await json(response);
  if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${JSON.stringify(reply)}`);
  return reply;
}

/** No controller works on a pod at a scheduling gate, or on a suspended CronJob. */
const SPECS = {
  pods: (containers) => ({ containers, schedulingGates: [{ name: 'example.com/never' }] }),
  cronjobs: (containers) => ({
    schedule: '@daily',
    suspend: true,
    jobTemplate: { spec: { template: { spec: { restartPolicy: 'Never', containers } } } },
  }),
};

export type Plural = keyof typeof SPECS;

const WRITTEN_KINDS = KINDS.filter(({ plural }) => plural in SPECS);

function objectsIn(namespace: string) {
  const pathOf = (plural: Plural) =>
    collectionPath(
      WRITTEN_KINDS.find((kind) => kind.plural === plural)!,
      namespace,
    );
  const existing = new Set<string>();
  let writes = 0;
  return {
    /** Creates it, or changes it. */
    async put(plural: Plural, name: string) {
      const livenessProbe = { exec: { command: ['echo', WIDE_CHARACTER] } };
      const spec = SPECS[plural]([app({ image: `lab.invalid/app:${++writes}`, livenessProbe, env: { A: 'b' } })]);
      const object = { metadata: { name, labels: { write: `${writes}` } }, spec };
      const path = `${pathOf(plural)}/${name}`;
      await (existing.has(path) ? callLab('PATCH', path, object) : callLab('POST', pathOf(plural), object));
      existing.add(path);
    },
    async remove(plural: Plural, name: string) {
      const path = `${pathOf(plural)}/${name}`;
      if (existing.delete(path)) await callLab('DELETE', path);
    },
    async freshList() {
      const lists = WRITTEN_KINDS.map(async (kind) => {
        const { items } = await callLab('GET', collectionPath(kind, namespace));
        return items.map((item) => [item.metadata.uid, kind.slim(item)]);
      });
      return new Map((await Promise.all(lists)).flat());
    },
  };
}

export interface RigOptions {
  limits?: Partial<TimeLimits>;
  /** Runs before the source starts, and returns its kubeconfig's user. */
  prepare?(place: { namespace: string; folder: string }): Promise<Record<string, unknown>>;
}

export type Rig = Awaited<ReturnType<typeof startRig>>;

/** A live source that reads a namespace of its own, with three pods in it, through a faulty link. */
export async function startRig({ limits, prepare }: RigOptions = {}) {
  const created = await callLab('POST', '/api/v1/namespaces', { metadata: { generateName: 'faults-' } });
  const namespace: string = created.metadata.name;
  onTestFinished(() => callLab('DELETE', `/api/v1/namespaces/${namespace}`));
  const folder = tempTree();
  const objects = objectsIn(namespace);
  for (const name of ['kept', 'changed', 'deleted']) await objects.put('pods', name);

  const link = await startFaultyLink();
  const kubeconfig = join(folder, 'config');
  writeFileSync(kubeconfig, kubeconfigText({ cluster: link.cluster, user: await prepare?.({ namespace, folder }) }));
  const source = new ClusterSource({ kubeconfig, env: {} }, [namespace], [], { ...TIME_LIMITS, ...limits });
  const records = new Map<string, SourceRecord>();
  const isWritten = (record) => WRITTEN_KINDS.some(({ kind }) => kind === record.ref?.kind);
  /** As the browser would have it: what the source has not announced is not seen. */
  let status = source.status();
  onTestFinished(() => source.stop());
  source.start({
    upsert: (record) => isWritten(record) && records.set(uidOf(record), record),
    remove: (uid) => records.delete(uid),
    statusChanged: () => (status = source.status()),
  });

  const expectStatus = (expected: object) =>
    eventually(async () => {
      expect(status).toMatchObject(expected);
      return status;
    });
  const expectSameAsFreshList = async () => {
    const fresh = await objects.freshList();
    await eventually(async () => {
      expect(status).toMatchObject({ state: 'live', problem: null, staleSince: null, gaps: [] });
      expect(records).toEqual(fresh);
    });
  };

  await eventually(async () => expect(link.watched().some(isOf('pods'))).toBe(true));
  await objects.put('pods', 'kept');
  await expectSameAsFreshList();
  return { namespace, folder, link, source, objects, records, expectStatus, expectSameAsFreshList };
}
