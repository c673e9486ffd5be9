import { pathOf, type Destination } from '../model/kubernetes/destination';
import { ProbedeckError } from '../model/api/errors';
import { capitalise } from '../model/text/format';
import { formatPath, sameJson, type FieldPath } from '../model/collections/json';
import type { Manifest } from '../model/kubernetes/manifest';
import {
  HANDLER_TYPES,
  handlerOf,
  handlerTypeOf,
  mapProbeTypes,
  NUMBER_FIELDS,
  TIMING_FIELDS,
  withDefaults,
  withHandler,
  type Probe,
  type Probes,
  type ProbeType,
} from '../model/probe/probe';
import { heldAt, type FieldWrite } from './field-patch';

// Between probes as the kubelet will get them, and the fields that their owner holds.

const GRACE = 'terminationGracePeriodSeconds';

function switchPath({ slot }: Destination, type: ProbeType): FieldPath | null {
  return slot.offSwitch ? [...pathOf(slot, type).slice(0, -1), slot.offSwitch] : null;
}

function heldProbe({ slot }: Destination, manifest: Manifest, type: ProbeType): Probe | null {
  return heldAt(manifest, pathOf(slot, type)) as Probe | null;
}

function isOff(destination: Destination, manifest: Manifest, type: ProbeType): boolean {
  const path = switchPath(destination, type);
  return path !== null && heldAt(manifest, path) === true;
}

function overlay({ limits }: Destination, type: ProbeType, live: Probe | null, held: Probe | null): Probe | null {
  if (!held) return live;
  const { handler: ownHandler, zeroDelay } = limits[type] ?? {};
  const probe: Probe = !ownHandler && handlerTypeOf(held) ? withHandler(live, handlerOf(held)) : { ...live };
  for (const field of TIMING_FIELDS) if (held[field]) probe[field] = held[field];
  if (held.initialDelaySeconds === 0 && !zeroDelay) delete probe.initialDelaySeconds;
  delete probe[GRACE];
  return held[GRACE] ? { ...probe, [GRACE]: held[GRACE] } : probe;
}

/** What each probe is while it is on. `live` is what the operator last made, which shows its own defaults. */
export function probesWhenOn(destination: Destination, manifest: Manifest, live: Probes): Probes {
  return mapProbeTypes((type) => {
    if (destination.limits[type]?.all) return live[type];
    const held = heldProbe(destination, manifest, type);
    if (destination.strategy === 'template') return held;
    return destination.strategy === 'replace' ? (held ?? live[type]) : overlay(destination, type, live[type], held);
  });
}

/** The probes that the owner asks for, whether or not they have reached the pods. */
export function probesAt(destination: Destination, manifest: Manifest, live: Probes): Probes {
  const probes = probesWhenOn(destination, manifest, live);
  return mapProbeTypes((type) => (isOff(destination, manifest, type) ? null : probes[type]));
}

export interface ProbeChange {
  /** As `probesWhenOn` gives it. */
  before: Probe | null;
  after: Probe | null;
  /** The fields that were asked for by name. */
  named: string[];
}

/** A number that is cleared is written as Kubernetes' default, since the operator's own is not known. */
function fieldsToSet(
  { strategy, slot, limits }: Destination,
  type: ProbeType,
  held: Probe | null,
  { before, after, named }: ProbeChange & { after: Probe },
): (keyof Probe)[] {
  if (strategy === 'numbers') return [...TIMING_FIELDS];
  const differs = (field: keyof Probe): boolean =>
    before ? !sameJson(withDefaults(before)[field], withDefaults(after)[field]) : Boolean(after[field]);
  // Where the operator may have no probe of its own, timing without a handler would make the workload invalid.
  const needsHandler = !limits[type]?.handler && !limits[type]?.removal && !handlerTypeOf(held ?? {});
  const handlers = HANDLER_TYPES.filter((handler) => differs(handler) || (needsHandler && after[handler]));
  // A live value may be someone's edit of the workload, which lasts only once the resource has it too.
  const numbers = NUMBER_FIELDS.filter((field) => differs(field) || (named.includes(field) && after[field]));
  const pinned = slot.derivesThreshold && differs('periodSeconds') ? (['failureThreshold'] as const) : [];
  return [...new Set([...handlers, ...numbers, ...pinned])];
}

function removal(destination: Destination, manifest: Manifest, type: ProbeType): FieldWrite[] {
  const { slot, strategy, operator, target } = destination;
  const offPath = switchPath(destination, type);
  if (offPath) return [{ part: type, path: offPath, value: true }];
  if (operator && strategy !== 'template' && !handlerTypeOf(heldProbe(destination, manifest, type) ?? {})) {
    const message = `${capitalise(operator.name)} creates this probe itself, so ${target.kind} ${target.name} has none to remove.`;
    throw new ProbedeckError('locked', message);
  }
  return [{ part: type, path: pathOf(slot, type), value: null }];
}

/** The fields that turn one probe into another. */
export function writesFor(
  destination: Destination,
  manifest: Manifest,
  type: ProbeType,
  change: ProbeChange,
): FieldWrite[] {
  const { after } = change;
  const { slot, strategy, target } = destination;
  const path = pathOf(slot, type);
  const parent = path.slice(0, slot.given);
  if (heldAt(manifest, parent) === null) {
    throw new ProbedeckError(
      'conflict',
      `${target.kind} ${target.name} has no ${formatPath(parent)} to hold this probe.`,
    );
  }
  if (!after) return removal(destination, manifest, type);

  const offPath = isOff(destination, manifest, type) && switchPath(destination, type);
  const turnOn = offPath ? [{ part: type, path: offPath, value: null }] : [];
  if (strategy === 'template' || strategy === 'replace') return [{ part: type, path, value: after }, ...turnOn];
  const values = { ...withDefaults(after), ...handlerOf(after) };
  const fields = fieldsToSet(destination, type, heldProbe(destination, manifest, type), { ...change, after });
  return [...fields.map((field) => ({ part: type, path: [...path, field], value: values[field] ?? null })), ...turnOn];
}
