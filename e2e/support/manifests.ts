import type { Lab } from '../../lab/lab';

type Fields = Record<string, unknown>;

export const HTTP_PROBE = { httpGet: { path: '/healthz', port: 'http' }, periodSeconds: 2, timeoutSeconds: 3 };

/** A container that runs the lab's app, which is healthy unless `env` says otherwise. */
export function app({ env = {}, ...fields }: Fields & { env?: Record<string, string> } = {}): Fields {
  return {
    name: 'app',
    image: 'lab.invalid/app:1',
    ports: [{ name: 'http', containerPort: Number(env.PORT ?? 8080) }],
    env: Object.entries(env).map(([name, value]) => ({ name, value })),
    ...fields,
  };
}

export interface WorkloadOptions {
  containers?: Fields[];
  metadata?: Fields;
  spec?: Fields;
  podSpec?: Fields;
}

/** A Deployment, StatefulSet, DaemonSet or ReplicaSet. */
export function workload(
  kind: string,
  name: string,
  { containers = [app()], metadata, spec, podSpec }: WorkloadOptions = {},
): Fields {
  const labels = { app: name };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name, ...metadata },
    spec: {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { terminationGracePeriodSeconds: 1, containers, ...podSpec } },
      ...spec,
    },
  };
}

/** Lets a user read all that Probedeck reads in a namespace, less the resources named. */
export function readerRole(user: string, without: string[] = []): Fields[] {
  const resources = (names: string[]): string[] => names.filter((name) => !without.includes(name));
  const verbs = ['get', 'list', 'watch'];
  const metadata = { name: `${user}-reads` };
  const apiVersion = 'rbac.authorization.k8s.io/v1';
  const rules = [
    { apiGroups: [''], verbs, resources: resources(['pods', 'pods/log', 'events']) },
    {
      apiGroups: ['apps'],
      verbs,
      resources: resources(['deployments', 'statefulsets', 'daemonsets', 'replicasets', 'controllerrevisions']),
    },
    { apiGroups: ['batch'], verbs, resources: resources(['jobs', 'cronjobs']) },
  ];
  return [
    { apiVersion, kind: 'Role', metadata, rules },
    {
      apiVersion,
      kind: 'RoleBinding',
      metadata,
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'Role', ...metadata },
      subjects: [{ kind: 'User', name: user }],
    },
  ];
}

/** Creates the namespace too. */
export async function apply(lab: Lab, namespace: string, objects: Fields[]): Promise<void> {
  const items = [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } }, ...objects];
  // Without these flags, kubectl spends most of its time on the cluster's OpenAPI schemas.
  await lab.kubectl(['apply', '--validate=false', '--openapi-patch=false', '-n', namespace, '-f', '-'], {
    input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  });
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests assert on the shape
export async function read(lab: Lab, namespace: string, ...what: string[]): Promise<any> {
  return JSON.parse(await lab.kubectl(['get', '-n', namespace, '-o', 'json', ...what]));
}
