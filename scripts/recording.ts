interface ContainerStatus {
  restartCount: number;
}

/** The parts of `kubectl get -o json` that recording looks at. */
export interface Dump {
  items: {
    kind: string;
    metadata: { labels?: Record<string, string> };
    status?: { containerStatuses?: ContainerStatus[] };
  }[];
}

const LOOPING_APPS = ['postgres', 'orders', 'payments', 'accounts', 'cart', 'checkout', 'catalog'];
const MIN_LOOP_RESTARTS = 3;
const OMITTED_KEYS = new Set(['managedFields', 'kubectl.kubernetes.io/last-applied-configuration']);

function restartsOf(dump: Dump, app: string): number {
  return dump.items
    .filter((item) => item.kind === 'Pod' && item.metadata.labels?.app === app)
    .flatMap(({ status }) => status?.containerStatuses ?? [])
    .reduce((sum, container) => sum + container.restartCount, 0);
}

export function showsEveryLoop(dump: Dump): boolean {
  return LOOPING_APPS.every((app) => restartsOf(dump, app) >= MIN_LOOP_RESTARTS);
}

/** Compact JSON, without the API server's bookkeeping and without the folder the lab ran in. */
export function serializeRecording(dump: Dump, labDir: string): string {
  const json = JSON.stringify(dump, (key, value: unknown) => {
    if (OMITTED_KEYS.has(key)) return undefined;
    return typeof value === 'string' ? value.replaceAll(labDir, '/lab') : value;
  });
  return `${json}\n`;
}
