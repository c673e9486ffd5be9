import type { Container } from '../model/container';
import { ALL_NAMESPACES, type Viewer } from '../model/people';
import type { Status } from '../model/status';
import { assess } from '../triage/assess';
import type { Context } from '../triage/context';
import type { Row } from './row';

/** The container with a verdict that rests on nothing but what the viewer may read. */
export function asSeenBy(viewer: Viewer, { view, container, assessment }: Row): Container {
  if (!assessment) return view;
  const { evidence, verdict } = assessment;
  const withheld: Partial<Context> = {
    ...(evidence.log && !viewer.canSee(view.namespace, 'logs') && { log: undefined }),
    ...(evidence.tests?.length && !viewer.canSee(view.namespace, 'tests') ? { tests: [] } : {}),
  };
  const seesNodes = viewer.canSee(ALL_NAMESPACES, 'nodes');
  const blamesUnseen = verdict.cause === 'node-pressure' && !(seesNodes && viewer.canSee(ALL_NAMESPACES));
  if (!blamesUnseen && Object.keys(withheld).length === 0) return view;

  const own = assess(container, {
    ...evidence,
    ...withheld,
    node: seesNodes ? evidence.node : undefined,
    neighbours: (node) => evidence.neighbours?.(node).filter(({ namespace }) => viewer.canSee(namespace)) ?? [],
  });
  return { ...view, verdict: own?.verdict ?? null };
}

const UNREVIEWED =
  'Probedeck could not check your rights in some namespaces, so it hides them. Its account needs to create localsubjectaccessreviews there.';

/** `status` is counted for the viewer already. With `isPartial`, some of their rights could not be reviewed. */
export function statusOfSignedIn(status: Status, name: string, viewer: Viewer, isPartial: boolean): Status {
  const { source, metrics, namespaces } = status;
  const named = { ...status, source: { ...source, user: name } };
  if (viewer.canSee(ALL_NAMESPACES)) return named;
  const refusal = `${name} may not list pods in any namespace that has containers. Ask for a role such as view in yours.`;
  const seesNothing = source.synced && namespaces.length === 0;
  if (isPartial && !seesNothing) named.source.gaps = [...source.gaps, { code: 'unreadable', message: UNREVIEWED }];
  return {
    ...named,
    // A failed query may be quoted, with the pods that it asked about.
    metrics: metrics && { problem: metrics.problem && 'Metrics cannot be read just now.' },
    forbidden: seesNothing ? (isPartial ? UNREVIEWED : refusal) : null,
  };
}
