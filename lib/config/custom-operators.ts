import * as z from 'zod';
import { ANY_PROBE, STRATEGIES } from '../model/kubernetes/destination';
import { PROBE_TYPES } from '../model/probe/probe';
import type { Operator } from '../owners/operator';
import { patternProblem } from '../owners/path-pattern';

const pattern = z.string().superRefine((text, context) => {
  const problem = patternProblem(text);
  if (problem) context.addIssue({ code: 'custom', message: `it ${problem}` });
  else if (/^(metadata|status)\b/.test(text))
    context.addIssue({ code: 'custom', message: 'it must point into the spec' });
});

const entrySchema = z
  .strictObject({
    group: z
      .string()
      .regex(/^[a-z0-9-]+(\.[a-z0-9-]+)+$/, 'it must be an API group such as example.com, with no version'),
    kind: z.string().regex(/^[A-Z][A-Za-z0-9]*$/, 'it must be a kind such as Database'),
    path: pattern,
    strategy: z.enum(STRATEGIES),
    container: z.string().min(1).optional(),
    probes: z.array(z.enum(PROBE_TYPES)).min(1).optional(),
    handlers: z.boolean().optional(),
    within: pattern.optional(),
    workloadPrefix: z.string().min(1).optional(),
  })
  .superRefine(({ path, strategy, probes, handlers, within, workloadPrefix }, context) => {
    const refuse = (field: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [field], message });
    if (strategy === 'template' && path.includes(ANY_PROBE)) {
      refuse('path', 'with the template strategy, it must point to the pod template, without {probe}');
    }
    if (strategy !== 'template' && !path.includes(ANY_PROBE) && probes?.length !== 1) {
      refuse('path', 'it needs {probe} for the type of probe, unless `probes` lists just one');
    }
    if (path.endsWith(']') && strategy !== 'template') refuse('path', 'it must end in a key');
    if (path.includes('{part}') && !workloadPrefix) refuse('workloadPrefix', 'a path with {part} needs it');
    if (within && !`${path}.`.startsWith(`${within}.`)) refuse('within', 'it must be the start of the path');
    if (handlers !== undefined && strategy !== 'merge') refuse('handlers', 'it applies only to the merge strategy');
  });

function toOperator({ group, kind, strategy, handlers, ...component }: z.infer<typeof entrySchema>): Operator {
  const entry = `${component.path}.spec.{containers}[name={container}]`;
  // Any other list entry must exist already: creating it as a stub could deploy something.
  const named = /^.*\[name=(?!\{container\})[^\]]*\]/.exec(component.path)?.[0];
  const place =
    strategy === 'template' ? { within: entry, path: `${entry}.{probe}Probe` } : { within: component.within ?? named };
  return {
    name: `the ${kind} operator`,
    group,
    kind,
    strategy,
    mergesHandlers: handlers,
    components: [{ ...component, ...place }],
  };
}

export const customOperatorsSchema = z.array(entrySchema.transform(toOperator));
