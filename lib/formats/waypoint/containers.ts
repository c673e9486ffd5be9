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
export interface ContainerDeclaration {
  name: string;
  image: string | undefined;
  /** `use "kubernetes"` for the app's own container, and `sidecar` for another. */
  outer: Block;
  /** The app's own container needs no block. */
  container: Block | undefined;
  isApp: boolean;
}

export function declarationsOf(app: Block, use: Block): ContainerDeclaration[] {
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
export function topOf({ outer, isApp }: ContainerDeclaration): Block | undefined {
  return isApp ? outer : undefined;
}

/** The block whose `probe_path` counts. A top-level `probe` block blanks that of the container. */
export function pathHolderOf(declaration: ContainerDeclaration): Block | undefined {
  const top = topOf(declaration);
  if (textOf(top, 'probe_path') || blockAt(top, 'probe')) return top;
  return !top || valueOf(declaration.container, 'probe_path') ? declaration.container : top;
}

/** The `dynamic` block that makes the container's blocks of one of these types, or the container itself. */
export function dynamicFor(
  { outer, container }: ContainerDeclaration,
  ...types: ('probe' | 'port')[]
): Block | undefined {
  const among = (holder: Block | undefined, wanted: string[]): Block | undefined =>
    blocksOf(holder, 'dynamic').find(({ labels: [type = ''] }) => wanted.includes(type));
  return among(container, types) ?? among(blockAt(outer, 'pod'), ['container']) ?? among(outer, ['pod', 'container']);
}

/** What stands for all that a `dynamic` block sets. */
function unknownBy(dynamic: Block): string {
  const each = valueOf(dynamic, 'for_each');
  return each?.kind === 'expression' ? blankStrings(each.written) : 'for_each';
}

function portsOf(
  declaration: ContainerDeclaration,
): { name?: string; containerPort?: number | string; protocol?: string }[] {
  const declared = blocksOf(declaration.container, 'port').map((port) => ({
    name: textOf(port, 'name'),
    containerPort: portOf(port, 'port'),
    protocol: /^(UDP|SCTP)$/.exec(textOf(port, 'protocol')?.trim().toUpperCase() ?? '')?.[0],
  }));
  const servicePort = portOf(topOf(declaration), 'service_port');
  const dynamic = dynamicFor(declaration, 'port');
  if (dynamic && !servicePort) {
    const unknown = expressionAsText(unknownBy(dynamic));
    const before = blocksOf(declaration.container, 'port').filter(({ start }) => start < dynamic.start).length;
    return declared.toSpliced(before, 0, { name: unknown, containerPort: unknown, protocol: undefined });
  }
  if (!declaration.isApp || (declared.length > 0 && !servicePort)) return declared;
  return [{ name: 'http', containerPort: servicePort ?? DEFAULT_PORT }];
}

/** The one probe that Waypoint makes both the liveness and the readiness probe of. */
export function probeOf(declaration: ContainerDeclaration): Probe | null {
  const port = portsOf(declaration)[0]?.containerPort;
  if (port === undefined) return null;
  const path = textOf(pathHolderOf(declaration), 'probe_path');
  const dynamic = dynamicFor(declaration, 'probe');
  return {
    ...(path ? { httpGet: { path, port } } : { tcpSocket: { port } }),
    ...Object.fromEntries(SETTINGS.map(({ field, fallback }) => [field, dynamic ? unknownBy(dynamic) : fallback])),
    ...numbersIn(blockAt(declaration.container, 'probe')),
  };
}

function quantities(declaration: ContainerDeclaration, side: 'limit' | 'request'): JsonObject {
  const holders = [topOf(declaration), declaration.container];
  const listed = { ...mapOf(declaration.container, 'resources'), ...mapOf(topOf(declaration), 'resources') };
  const quantityOf = (resource: string): unknown =>
    listed[`${side}s_${resource}`] ?? holders.map((holder) => textOf(blockAt(holder, resource), side)).find(Boolean);
  return { cpu: quantityOf('cpu'), memory: quantityOf('memory') };
}

export function containerOf(declaration: ContainerDeclaration): JsonObject {
  const probe = probeOf(declaration) ?? undefined;
  return {
    name: declaration.name,
    image: declaration.image,
    ports: portsOf(declaration),
    resources: { limits: quantities(declaration, 'limit'), requests: quantities(declaration, 'request') },
    livenessProbe: probe,
    readinessProbe: probe,
  };
}
