import { useState } from 'react';
import { isProbedeckError } from '@/lib/model/api/errors';
import { useStatus } from './queries';

/** Why the person's rights cannot be checked, for as long as they cannot. */
export function usePermissionsError(): string | null {
  const { error, isPending } = useStatus();
  const [last, setLast] = useState<string | null>(null);
  // A query with no data forgets its error at each new try.
  const present = isPending ? last : isProbedeckError(error, 'rights-unknown') ? error.message : null;
  if (present !== last) setLast(present);
  return present;
}
