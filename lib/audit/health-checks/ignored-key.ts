import { listOf } from '../../model/text/format';
import type { CheckRule } from './rule';

export const ignoredKey: CheckRule = {
  id: 'gce-ignored-key',
  title: 'Key that the compute-mig module ignores',
  severity: 'warning',
  description:
    'The compute-mig module ignores unknown keys of health_check_config without an error, so a misspelt or misplaced setting has no effect.',
  advice: 'Correct the key, or move it to where the module reads it.',
  check: ({ ignoredKeys }) =>
    ignoredKeys.map(({ key, known, location }) => ({
      about: 'check',
      at: location,
      message: `The module ignores ${key}. Here it reads only ${listOf(known)}.`,
    })),
};
