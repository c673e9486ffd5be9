import pMap from 'p-map';
import { isProbedeckError, type ErrorCode, type ProbedeckError } from '../../model/api/errors';

const DRY_RUNS_AT_ONCE = 4;

/** These say nothing about the one target, and would happen to every other target too. */
const GENERAL_FAILURES: ErrorCode[] = [
  'unreachable',
  'login-expired',
  'too-many',
  'storage',
  'read-only',
  'cannot-impersonate',
];

export function isGeneralFailure({ code }: ProbedeckError): boolean {
  return GENERAL_FAILURES.includes(code);
}

/** Why one target was refused. Any other failure is thrown on. */
export function refusalIn(error: unknown): string {
  if (!isProbedeckError(error) || isGeneralFailure(error)) throw error;
  const risks = error.details.risks?.map(({ message }) => message).join(' ');
  return risks ? `It has a risk that the preview did not show. ${risks}` : error.message;
}

/** Maps a few items at a time, and starts no more once one has failed. */
export function mapFew<Item, Result>(items: Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
  return pMap(items, work, { concurrency: DRY_RUNS_AT_ONCE });
}
