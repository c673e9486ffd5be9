import { PLACEHOLDER } from '../model/masking';
import type { ObjectRef } from '../model/records';
import { shellQuote } from '../model/shell';

/** A masked value becomes a variable that the shell refuses to leave unset, so that no placeholder is ever applied. */
function quotePatch(json: string): string {
  return shellQuote(json).replaceAll(PLACEHOLDER, (placeholder) => {
    const variable = placeholder.slice(1, -1).toUpperCase().replace(/\W/g, '_');
    return `'"\${${variable}:?}"'`;
  });
}

export function kubectlCommand(flags: string[], { kind, namespace, name }: ObjectRef, maskedPatch: unknown): string {
  const words = ['kubectl', ...flags, '-n', namespace, 'patch', kind.toLowerCase(), name, '--type', 'strategic', '-p'];
  return `${words.map(shellQuote).join(' ')} ${quotePatch(JSON.stringify(maskedPatch))}`;
}
