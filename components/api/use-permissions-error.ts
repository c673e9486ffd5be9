import { useState } from 'react';
import { isProbedeckError } from '@/lib/model/api/errors';
import { useStatus } from './queries';

/** Why the user's permissions cannot be checked, or null if they can. */
export function usePermissionsError(): string | null {
  const { error, isPending } = useStatus();
  const [last, setLast] = useState<string | null>(null);
  // A query with no data clears its error on each refetch.
  const present = isPending ? last : isProbedeckError(error, 'rights-unknown') ? error.message : null;
  if (present !== last) setLast(present);
  return present;
}
