import type { ContainerStep, StoredStep } from '../../history/stored-change';
import type { Action, ContainerAction } from './action';
import { healthCheckAction } from './health-check';
import { probesAction } from './probes/probes-action';
import { resourcesAction } from './resources/resources-action';

const CONTAINER_ACTIONS: Record<ContainerStep['action'], ContainerAction> = {
  probes: probesAction,
  resources: resourcesAction,
};
const ACTIONS: Record<StoredStep['action'], Action> = { ...CONTAINER_ACTIONS, 'health-check': healthCheckAction };

export function actionOf(step: ContainerStep): ContainerAction;
export function actionOf(step: StoredStep): Action;
export function actionOf({ action }: StoredStep): Action {
  return ACTIONS[action];
}
