import { holdsExpression } from '../../model/health-check/expression';
import { valueAt, type FieldPath } from '../../model/collections/json';
import { mapProbeTypes, NUMBER_FIELDS, PROBE_TYPES, probeKey, type Probe } from '../../model/probe/probe';
import type { Limits } from '../../model/probe/limits';
import type { SourceNotes } from '../../model/files/source-notes';
import type { Entry } from '../format';

/** An entry whose values may be expressions, and whose format cannot say all that Kubernetes can. */
export interface HclEntry extends Entry {
  /** Terraform's name for the resource: "kubernetes_deployment.web". */
  address?: string;
  /** Of the container at this path of the manifest. */
  notesOn(container: FieldPath): SourceNotes | undefined;
}

export function isHclEntry(entry: Entry): entry is HclEntry {
  return 'notesOn' in entry;
}

/** Only those in a place that is validated: a path, a command or a header's value may hold a secret. */
function expressionsIn(probe: Probe = {}): string[] {
  const { httpGet, tcpSocket, grpc } = probe;
  const headerNames = httpGet?.httpHeaders?.map(({ name }) => name) ?? [];
  const texts = [(httpGet ?? tcpSocket ?? grpc)?.port, httpGet?.scheme, ...headerNames].filter(holdsExpression);
  return [...texts, ...NUMBER_FIELDS.map((field) => probe[field])].filter((value) => typeof value === 'string');
}

/** The limits, with the expressions that a container's probes have. */
export function allowingExpressions(limits: Limits, container: unknown): Limits {
  const found = PROBE_TYPES.flatMap((type) => expressionsIn(valueAt(container, [probeKey(type)]) as Probe | undefined));
  if (found.length === 0) return limits;
  return mapProbeTypes((type) => ({ ...limits[type], expressions: [...new Set(found)] }));
}
