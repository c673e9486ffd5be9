import jsonPatch from 'fast-json-patch';
import { ProbedeckError } from '../../../model/api/errors';
import type { PatchOperation } from '../../../owners/field-patch';

/** Returns a patched copy. Throws "conflict" where an operation does not fit the object. */
export function applyPatch<Value>(object: Value, operations: readonly PatchOperation[]): Value {
  // A JSON copy, since structuredClone would leave the parts that a YAML alias shares as one object.
  const patched = jsonPatch.deepClone(object) as Value;
  for (const operation of jsonPatch.deepClone(operations) as PatchOperation[]) {
    const { path } = operation;
    try {
      // Unlike RFC 6902, the API server passes a test for null on an absent field.
      const testsNull = operation.op === 'test' && operation.value === null;
      if (testsNull && jsonPatch.getValueByPointer(patched, path) === undefined) continue;
      jsonPatch.applyOperation(patched, operation, true);
    } catch {
      // The library's error is not kept as the cause, since it quotes the object with its env values.
      throw new ProbedeckError('conflict', `The file has changed at ${path}. Review it, and try again.`);
    }
  }
  return patched;
}
