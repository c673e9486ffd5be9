import { ProbedeckError } from '../../model/api/errors';
import { isJsonObject, sameJson, valueAt } from '../../model/collections/json';
import type { PatchOperation } from '../../owners/field-patch';

function childOf(parent: unknown, token: string): unknown {
  return Array.isArray(parent) ? parent[Number(token)] : valueAt(parent, [token]);
}

function stale({ path }: PatchOperation): ProbedeckError {
  return new ProbedeckError('conflict', `The file was changed meanwhile, at ${path}. Look at it again, and retry.`);
}

function applyAt(parent: unknown, [token = '', ...rest]: string[], operation: PatchOperation): unknown {
  const isLast = rest.length === 0;
  const child = childOf(parent, token);
  if (child === undefined && (!isLast || operation.op === 'remove')) throw stale(operation);
  const added = operation.op === 'add' ? [operation.value] : [];
  const values = isLast ? added : [applyAt(child, rest, operation)];
  if (Array.isArray(parent)) {
    const index = token === '-' ? parent.length : Number(token);
    return parent.toSpliced(index, isLast && operation.op === 'add' ? 0 : 1, ...values);
  }
  if (!isJsonObject(parent)) throw stale(operation);
  if (values.length > 0) return { ...parent, [token]: values[0] };
  return Object.fromEntries(Object.entries(parent).filter(([key]) => key !== token));
}

/** As the API server does it, a test for null passes on an absent field. The object itself is left as it was. */
export function applyPatch<Value>(object: Value, operations: readonly PatchOperation[]): Value {
  return operations.reduce((current, operation) => {
    const tokens = operation.path
      .split('/')
      .slice(1)
      .map((token) => token.replaceAll('~1', '/').replaceAll('~0', '~'));
    if (operation.op !== 'test') return applyAt(current, tokens, operation) as Value;
    if (!sameJson(tokens.reduce<unknown>(childOf, current), operation.value)) throw stale(operation);
    return current;
  }, object);
}
