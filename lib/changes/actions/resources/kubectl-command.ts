import type { ResourcesStep } from '../../../history/stored-change';
import { groupOf } from '../../../model/kubernetes/records';
import { toResourceEdits } from '../../../model/kubernetes/resources';
import { shellQuote } from '../../../model/text/shell';
import { nest, type PatchOperation } from '../../../owners/field-patch';
import { isCustomResource } from '../../../owners/registry';
import type { ResourcesRequest } from './request';

export function kubectlCommand(
  flags: string[],
  { target, path, after }: ResourcesRequest & Pick<ResourcesStep, 'after'>,
  operations: PatchOperation[],
): string {
  const custom = isCustomResource(target);
  const kind = `${target.kind.toLowerCase()}${custom ? `.${groupOf(target)}` : ''}`;
  const patch = custom
    ? operations.filter((operation) => operation.op !== 'test' || /\/\d+\/name$/.test(operation.path))
    : nest([...path, 'resources'], toResourceEdits(after));
  const words = ['kubectl', ...flags, '-n', target.namespace, 'patch', kind, target.name];
  return [...words, '--type', custom ? 'json' : 'strategic', '-p', JSON.stringify(patch)].map(shellQuote).join(' ');
}
