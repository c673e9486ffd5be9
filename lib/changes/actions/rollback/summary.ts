import { mapStrings } from '../../../model/collections/json';
import type { Template } from '../../../model/kubernetes/records';
import { templateDifferences } from '../../../model/kubernetes/template-diff';
import { maskText } from '../../../model/masking/masking';
import type { Probes } from '../../../model/probe/probe';
import { listOf } from '../../../model/text/format';

const MAX_NAMED = 4;

/** Only in the probes: an image's tag or a container's name is no secret, though an env value often repeats it. */
function withMaskedProbes(template: Template, envValues: string[]): Template {
  const containers = template.containers.map((container) => ({
    ...container,
    probes: mapStrings(container.probes, (text) => maskText(text, envValues)) as Probes,
  }));
  return { ...template, containers };
}

export function summarise(revision: number, from: Template, to: Template, envValues: string[]): string {
  const changes = templateDifferences(withMaskedProbes(from, envValues), withMaskedProbes(to, envValues));
  const rest = changes.length - MAX_NAMED;
  const named = rest > 1 ? [...changes.slice(0, MAX_NAMED), `${rest} more`] : changes;
  return `Back to revision ${revision}${named.length > 0 ? `: ${listOf(named)}` : ''}`;
}
