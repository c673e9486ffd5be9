import { AuthorizationResponseError, ResponseBodyError, WWWAuthenticateChallengeError } from 'openid-client';
import { isProbedeckError, messageOf, ProbedeckError } from '../../model/api/errors';
import { truncate } from '../../model/text/format';

function isWrongClient(error: unknown): boolean {
  if (error instanceof ResponseBodyError) return error.error === 'invalid_client';
  return error instanceof WWWAuthenticateChallengeError && error.cause[0]?.parameters.error === 'invalid_client';
}

/** The library and fetch both put the useful message in the cause. */
function reasonOf(error: unknown): string {
  if (error instanceof Error && error.name === 'TimeoutError') return 'it did not respond in time';
  if (error instanceof Error && error.cause instanceof Error) return reasonOf(error.cause);
  if (error instanceof Error && error.cause instanceof Response) return `it returned HTTP ${error.cause.status}`;
  return messageOf(error) || String((error as NodeJS.ErrnoException).code);
}

/** Describes a failure at the provider to the person who was signing in. */
export function explain(error: unknown, issuer: string): ProbedeckError {
  if (isProbedeckError(error)) return error;
  if (isWrongClient(error)) {
    const advice = 'Your Probedeck administrator must check signIn.oidc.clientId and PROBEDECK_OIDC_CLIENT_SECRET.';
    return new ProbedeckError('bad-config', `The provider does not accept Probedeck as its client. ${advice}`);
  }
  if (error instanceof AuthorizationResponseError || error instanceof ResponseBodyError) {
    const said = [error.error, error.error_description].filter(Boolean).join(': ');
    return new ProbedeckError('forbidden', `The provider refused the sign-in: "${truncate(said, 300)}".`);
  }
  const reason = truncate(reasonOf(error), 300);
  return new ProbedeckError('unreachable', `The sign-in provider at ${issuer} cannot be used: ${reason}.`);
}
