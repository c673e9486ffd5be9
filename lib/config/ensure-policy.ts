import * as z from 'zod';
import { DEFAULT_POLICY } from '../audit/ensure';
import type { EnsurePolicy } from '../model/api/audit';
import { secretsIn } from '../model/masking/masking';
import { handlerTypeOf, mapProbeTypes, PROBE_TYPES, type Probe, type ProbeType } from '../model/probe/probe';
import { applyEdit } from '../model/probe/probe-edit';
import { probeEdits } from '../model/api/requests';
import { validateProbe, type Problem } from '../model/probe/validation';

function problemsOf(type: ProbeType, probe: Probe): Problem[] {
  const derived = type !== 'liveness' && !handlerTypeOf(probe);
  const problems = validateProbe(type, probe).filter(({ field }) => field !== '' || !derived);
  // It would be masked in the preview, and a masked value is never written.
  const secret = secretsIn(probe).length > 0 || JSON.stringify(probe).includes('[masked');
  return secret
    ? [...problems, { field: '', message: 'must not contain anything that looks like a credential' }]
    : problems;
}

/** `false` becomes null. As a union, a mistake inside a probe would only be called "invalid input". */
const entry = z.preprocess((value) => (value === false ? null : (value ?? undefined)), probeEdits.shape.startup);

/** What the file sets is laid over the default policy. */
export const ensurePolicySchema = z
  .strictObject(mapProbeTypes(() => entry.optional()))
  .transform((written, context): EnsurePolicy => {
    const policy = mapProbeTypes((type) => {
      const edit = written[type];
      return edit === undefined ? DEFAULT_POLICY[type] : applyEdit(DEFAULT_POLICY[type], edit);
    });
    for (const type of PROBE_TYPES) {
      const probe = policy[type];
      for (const { field, message } of probe ? problemsOf(type, probe) : []) {
        context.addIssue({
          code: 'custom',
          path: field ? [type, ...field.split('.')] : [type],
          message: `it ${message}`,
        });
      }
    }
    return policy;
  });
