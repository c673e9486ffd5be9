import { ProbedeckError } from '../../model/api/errors';
import type { ChangeRequest } from '../../model/api/requests';
import type { AssessedContainer } from '../lookup';
import type { ChangeIntent } from '../planning/plan';
import { probesAction } from './probes/probes-action';
import { probesRequest } from './probes/request';
import { rollbackRequest } from './rollback/request';
import { rollbackAction } from './rollback/rollback-action';
import { resourcesRequest } from './resources/request';
import { resourcesAction } from './resources/resources-action';

/** The action that a request asks for. Throws where it cannot be taken on this container. */
export function intentOf(known: AssessedContainer, request: ChangeRequest): ChangeIntent {
  const { probes, resources, rollback } = request;

  if (probes) return { action: probesAction, requests: [probesRequest(known, { ...request, probes })] };
  if (resources) return { action: resourcesAction, requests: [resourcesRequest(known, { ...request, resources })] };
  if (rollback)
    return { action: rollbackAction, requests: [rollbackRequest(known, rollback.revision, request.baseRevision)] };

  throw new ProbedeckError('bad-request', 'The request names no change to make.');
}
