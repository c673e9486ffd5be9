import { expressionAsText } from '../../model/health-check/expression';
import type { JsonObject } from '../../model/collections/json';
import type { Probe } from '../../model/probe/probe';
import { blankStrings } from '../hcl/blank';
import { blockAt, blocksOf, valueOf, type Block } from '../hcl/tree';
import { mapOf, numbersIn, portOf, SETTINGS, textOf } from './settings';

const DEFAULT_PORT = 3000;
/** Waypoint's own name for whatever its build makes. */
const BUILT_IMAGE = '${artifact.image}';

/** Where a file writes one container. */
export interface Site {
  name: string;
  image: string | undefined;
  /** `use "kubernetes"` for the app's own container, and `sidecar` for another. */
  outer: Block;
  /** The app's own container needs no block. */
  container: Block | undefined;
  isApp: boolean;
}

export function sitesOf(app: Block, use: Block): Site[] {
  const registry = blockAt(app, 'build', 'registry', 'use');
  const image = ['image', 'tag'].flatMap((key) => textOf(registry, key) ?? []).join(':') || BUILT_IMAGE;
  const sidecars = blocksOf(blockAt(use, 'pod'), 'sidecar').map((outer, index) => {
    const container = blockAt(outer, 'container');
    const name = textOf(container, 'name') ?? `sidecar-${index + 1}`;
    return { name, image: textOf(outer, 'image'), outer, container, isApp: false };
  });
  const container = blockAt(use, 'pod', 'container');
  return [{ name: app.labels[0] ?? '', image, outer: use, container, isApp: true }, ...sidecars];
}

/** The block that takes the app's container's settings at the top level. */
export function topOf({ outer, isApp }: Site): Block | undefined {
  return isApp ? outer : undefined;
}

/** The block whose `probe_path` counts. A top-level `probe` block blanks that of the container. */
export function pathHolderOf(site: Site): Block | undefined {
  const top = topOf(site);
  if (textOf(top, 'probe_path') || blockAt(top, 'probe')) return top;
  return !top || valueOf(site.container, 'probe_path') ? site.container : top;
}

/** The `dynamic` block that makes the container's blocks of one of these types, or the container itself. */
export function dynamicFor({ outer, container }: Site, ...types: ('probe' | 'port')[]): Block | undefined {
  const among = (holder: Block | undefined, wanted: string[]): Block | undefined =>
    blocksOf(holder, 'dynamic').find(({ labels: [type = ''] }) => wanted.includes(type));
  return among(container, types) ?? among(blockAt(outer, 'pod'), ['container']) ?? among(outer, ['pod', 'container']);
}

/** What stands for all that a `dynamic` block sets. */
function unknownBy(dynamic: Block): string {
  const each = valueOf(dynamic, 'for_each');
  return each?.kind === 'expression' ? blankStrings(each.written) : 'for_each';
}

function portsOf(site: Site): { name?: string; containerPort?: number | string; protocol?: string }[] {
  const declared = blocksOf(site.container, 'port').map((port) => ({
    name: textOf(port, 'name'),
    containerPort: portOf(port, 'port'),
    protocol: /^(UDP|SCTP)$/.exec(textOf(port, 'protocol')?.trim().toUpperCase() ?? '')?.[0],
  }));
  const servicePort = portOf(topOf(site), 'service_port');
  const dynamic = dynamicFor(site, 'port');
  if (dynamic && !servicePort) {
    const unknown = expressionAsText(unknownBy(dynamic));
    const before = blocksOf(site.container, 'port').filter(({ start }) => start < dynamic.start).length;
    return declared.toSpliced(before, 0, { name: unknown, containerPort: unknown, protocol: undefined });
  }
  if (!site.isApp || (declared.length > 0 && !servicePort)) return declared;
  return [{ name: 'http', containerPort: servicePort ?? DEFAULT_PORT }];
}

/** The one probe that Waypoint makes both the liveness and the readiness probe of. */
export function probeOf(site: Site): Probe | null {
  const port = portsOf(site)[0]?.containerPort;
  if (port === undefined) return null;
  const path = textOf(pathHolderOf(site), 'probe_path');
  const dynamic = dynamicFor(site, 'probe');
  return {
    ...(path ? { httpGet: { path, port } } : { tcpSocket: { port } }),
    ...Object.fromEntries(SETTINGS.map(({ field, fallback }) => [field, dynamic ? unknownBy(dynamic) : fallback])),
    ...numbersIn(blockAt(site.container, 'probe')),
  };
}

function quantities(site: Site, side: 'limit' | 'request'): JsonObject {
  const holders = [topOf(site), site.container];
  const listed = { ...mapOf(site.container, 'resources'), ...mapOf(topOf(site), 'resources') };
  const quantityOf = (resource: string): unknown =>
    listed[`${side}s_${resource}`] ?? holders.map((holder) => textOf(blockAt(holder, resource), side)).find(Boolean);
  return { cpu: quantityOf('cpu'), memory: quantityOf('memory') };
}

export function containerOf(site: Site): JsonObject {
  const probe = probeOf(site) ?? undefined;
  return {
    name: site.name,
    image: site.image,
    ports: portsOf(site),
    resources: { limits: quantities(site, 'limit'), requests: quantities(site, 'request') },
    livenessProbe: probe,
    readinessProbe: probe,
  };
}
