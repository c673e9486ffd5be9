import type { ChangeStep } from './change';

/** What an action calls the things that it changes. */
export interface ActionWords {
  /** "the new probe" */
  next: string;
  /** "the old probe" */
  former: string;
  /** The detail of a change that another has replaced. */
  superseded: string;
  undone: string;
  /** The reasons of its Kubernetes Events. */
  events: { applied: string; undone: string; unblocked: string };
}

const PROBE_WORDS: ActionWords = {
  next: 'the new probe',
  former: 'the old probe',
  superseded: 'The probe was changed again.',
  undone: 'The previous probe settings are restored.',
  events: { applied: 'ProbeChanged', undone: 'ProbeChangeUndone', unblocked: 'ProbeChangeUnblocked' },
};

export const ACTION_WORDS: Record<ChangeStep['action'], ActionWords> = {
  probes: PROBE_WORDS,
  'health-check': { ...PROBE_WORDS, undone: 'The previous health check settings are restored.' },
  resources: {
    next: 'the new resources',
    former: 'the old resources',
    superseded: 'The resources were changed again.',
    undone: 'The previous requests and limits are restored.',
    events: { applied: 'ResourcesChanged', undone: 'ResourceChangeUndone', unblocked: 'ResourceChangeUnblocked' },
  },
  rollback: {
    next: 'the restored template',
    former: 'the replaced template',
    superseded: 'The pod template was changed again.',
    undone: 'The pod template from before the rollback is restored.',
    events: { applied: 'RolledBack', undone: 'RollbackUndone', unblocked: 'RollbackUnblocked' },
  },
};
