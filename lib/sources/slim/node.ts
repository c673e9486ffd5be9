import type { NodeManifest } from '../../model/manifest';
import type { NodeRecord } from '../../model/records';

export function slimNode({ metadata, status }: NodeManifest): NodeRecord {
  const pressures = (status?.conditions ?? []).flatMap(({ type, status: value }) => {
    if (type === 'Ready') return value === 'True' ? [] : ['NotReady'];
    return value === 'True' && /Pressure$|^NetworkUnavailable$/.test(type) ? [type] : [];
  });
  return { type: 'node', uid: metadata.uid || `Node/${metadata.name}`, name: metadata.name, pressures };
}
