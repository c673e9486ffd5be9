import type { ResourcesStep } from '../../../history/stored-change';
import { toResourceEdits } from '../../../model/kubernetes/resources';
import { shellQuote } from '../../../model/text/shell';
import { nest, type PatchOperation } from '../../../owners/field-patch';
import { isCustomResource } from '../../../owners/registry';
import type { ResourcesRequest } from './request';
import { kubectlPatch, withNameGuardsOnly } from '../../planning/kubectl-patch';

export function kubectlCommand(
  flags: string[],
  { target, path, after }: ResourcesRequest & Pick<ResourcesStep, 'after'>,
  operations: PatchOperation[],
): string {
  const patch = isCustomResource(target)
    ? withNameGuardsOnly(operations)
    : nest([...path, 'resources'], toResourceEdits(after));
  return kubectlPatch(flags, target, shellQuote(JSON.stringify(patch)));
}
