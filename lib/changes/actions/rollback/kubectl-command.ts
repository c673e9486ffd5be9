import type { RevisionRef } from '../../../history/stored-change';
import type { ObjectRef } from '../../../model/kubernetes/records';
import { rollbackCommand } from '../../../model/kubernetes/revisions';
import { shellQuote } from '../../../model/text/shell';

/** A revision gets a new number each time it is returned to, so a command that is kept looks the number up. */
export function kubectlCommand(flags: string[], target: ObjectRef, { kind, name }: RevisionRef): string {
  const field = kind === 'ReplicaSet' ? 'metadata.annotations.deployment\\.kubernetes\\.io/revision' : 'revision';
  const get = ['-n', target.namespace, 'get', `${kind.toLowerCase()}/${name}`, '-o', `jsonpath={.${field}}`];
  return rollbackCommand(flags, target, `"$(${['kubectl', ...flags, ...get].map(shellQuote).join(' ')})"`);
}
