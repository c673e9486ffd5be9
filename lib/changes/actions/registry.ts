import type { ContainerStep, StoredStep } from '../../history/stored-change';
import type { Manifest } from '../../model/kubernetes/manifest';
import type { Action, ContainerAction } from './action';
import { healthCheckAction } from './health-check';
import { probesAction } from './probes/probes-action';
import { rollbackAction } from './rollback/rollback-action';
import { resourcesAction } from './resources/resources-action';

const CONTAINER_ACTIONS: Record<ContainerStep['action'], ContainerAction> = {
  probes: probesAction,
  resources: resourcesAction,
  rollback: rollbackAction,
};
const ACTIONS: Record<StoredStep['action'], Action> = { ...CONTAINER_ACTIONS, 'health-check': healthCheckAction };

export function actionOf(step: ContainerStep): ContainerAction;
export function actionOf(step: StoredStep): Action;
export function actionOf({ action }: StoredStep): Action {
  return ACTIONS[action];
}

/** The step's target in the form that its `edits` can be held against. */
export function asRecorded(step: StoredStep, manifest: Manifest): Manifest {
  return actionOf(step).asRecorded?.(manifest) ?? manifest;
}
