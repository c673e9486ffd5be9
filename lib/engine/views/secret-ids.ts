import { createHmac, randomBytes } from 'node:crypto';
import type { SecretIds } from '../../model/api/container';
import type { Probes } from '../../model/probe/probe';
import { secretsByPlaceholder } from '../../model/masking/unmasking';

// Never stored or sent, so that a guess at a secret cannot be checked against its id.
const KEY = randomBytes(32);

export function secretIdsOf(containerId: string, probes: Probes): SecretIds {
  return Object.fromEntries(
    [...secretsByPlaceholder(probes)].map(([placeholder, secret]) => [
      placeholder,
      createHmac('sha256', KEY).update(`${containerId} ${secret}`).digest('hex').slice(0, 20),
    ]),
  );
}
