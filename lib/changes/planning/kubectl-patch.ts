import { groupOf, type ObjectRef } from '../../model/kubernetes/records';
import { shellQuote } from '../../model/text/shell';
import type { PatchOperation } from '../../owners/field-patch';
import { isCustomResource } from '../../owners/registry';

/** Of the guards only those on names are kept, since the others may quote env values. */
export function withNameGuardsOnly(operations: PatchOperation[]): PatchOperation[] {
  return operations.filter(({ op, path }) => op !== 'test' || /\/\d+\/name$/.test(path));
}

/** A custom resource takes a JSON patch, and a built-in kind a strategic one. The patch is quoted for a shell already. */
export function kubectlPatch(flags: string[], target: ObjectRef, quotedPatch: string): string {
  const custom = isCustomResource(target);
  const kind = `${target.kind.toLowerCase()}${custom ? `.${groupOf(target)}` : ''}`;
  const words = ['kubectl', ...flags, '-n', target.namespace, 'patch', kind, target.name];
  return `${words.map(shellQuote).join(' ')} --type ${custom ? 'json' : 'strategic'} -p ${quotedPatch}`;
}
