import type { NodeManifest } from '../../model/kubernetes/manifest';
import type { NodeRecord } from '../../model/kubernetes/records';
import { parseTime } from './metadata';

export function slimNode({ metadata, status }: NodeManifest): NodeRecord {
  const bad = (status?.conditions ?? []).filter(({ type, status: value }) =>
    type === 'Ready' ? value !== 'True' : value === 'True' && /Pressure$|^NetworkUnavailable$/.test(type),
  );
  const times = bad.flatMap(({ lastTransitionTime }) => parseTime(lastTransitionTime) ?? []);
  return {
    type: 'node',
    uid: metadata.uid || `Node/${metadata.name}`,
    name: metadata.name,
    pressures: bad.map(({ type }) => (type === 'Ready' ? 'NotReady' : type)),
    since: times.length > 0 ? Math.min(...times) : null,
  };
}
