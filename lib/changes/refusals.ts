import type { Risk } from '../model/api/change';
import { ProbedeckError } from '../model/api/errors';

export function confirmationRequired(risks: Risk[]): ProbedeckError {
  const reasons = risks.map(({ message }) => message).join(' ');
  return new ProbedeckError('confirmation-required', `${reasons} Send confirm: true to continue.`, { risks });
}

export function keyReused(): ProbedeckError {
  return new ProbedeckError('key-reused', 'This idempotencyKey was used for another change. Send a new one.');
}
