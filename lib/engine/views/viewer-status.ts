import { ALL_NAMESPACES, type Viewer } from '../../model/api/people';
import type { Gap, Status } from '../../model/api/status';

const UNREVIEWED: Gap = {
  code: 'unreadable',
  message:
    'Probedeck could not check your permissions in some namespaces, so it hides them. Its account must be able to create localsubjectaccessreviews there.',
};

/** Words a status, which was counted for the viewer, for one who signed in. */
export function statusFor(status: Status, viewer: Viewer, isPartial: boolean): Status {
  if (!viewer.identity) return status;
  const { name } = viewer.identity;
  const source = { ...status.source, user: name };
  if (viewer.canSee(ALL_NAMESPACES)) return { ...status, source };

  // A query that failed may be quoted, with the pods that it asked about.
  const metrics = status.metrics && { problem: status.metrics.problem && 'Metrics cannot be read at the moment.' };
  if (status.namespaces.length > 0 || !source.synced) {
    const gaps = isPartial && source.synced ? [...source.gaps, UNREVIEWED] : source.gaps;
    return { ...status, metrics, source: { ...source, gaps } };
  }
  const noPermission = `${name} may not list pods in any namespace that has containers. Ask for a role such as "view" in your namespace.`;
  return { ...status, metrics, source, forbidden: isPartial ? UNREVIEWED.message : noPermission };
}
