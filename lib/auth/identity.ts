import { isReserved, RESERVED, type UserNaming } from '../config/user-naming';
import { ProbedeckError } from '../model/api/errors';
import type { Identity } from '../model/api/people';

const MAX_NAME_LENGTH = 256;
const MAX_GROUPS = 256;
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/u;

export function refusal(reason: string): ProbedeckError {
  return new ProbedeckError('forbidden', `You cannot sign in: ${reason}. Tell your Probedeck administrator.`);
}

function nameProblem(prefix: string, name: string): string | null {
  if (name === '') return 'is empty';
  if (name.length > MAX_NAME_LENGTH) return `is longer than ${MAX_NAME_LENGTH} characters`;
  if (UNPRINTABLE.test(name)) return 'has a control character';
  // A header loses them on the way to the cluster, which would then see somebody else.
  if (name !== name.trim()) return 'starts or ends with a space';
  if (isReserved(name) || isReserved(prefix + name)) return `starts with ${RESERVED}, which is reserved by Kubernetes`;
  return null;
}

/** The only conversion from a provider's or a proxy's names to those that are sent to the cluster. */
export function toIdentity({ prefix, groups: kept }: UserNaming, user: string, groups: string[]): Identity {
  const prefixed = (name: string, subject: string): string => {
    const fault = nameProblem(prefix, name);
    if (fault) throw refusal(`${subject} ${fault}`);
    return prefix + name;
  };
  const distinct = [...new Set(groups)].filter((group) => kept?.includes(group) ?? true);
  if (distinct.length > MAX_GROUPS) throw refusal(`you are in more than ${MAX_GROUPS} groups (see signIn.groups)`);
  return {
    name: prefixed(user, 'your name'),
    groups: distinct.map((group) => prefixed(group, 'one of your groups')),
  };
}
