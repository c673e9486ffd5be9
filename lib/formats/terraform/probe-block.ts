import { isJsonObject, type JsonObject } from '../../model/collections/json';
import { probeKey, TIMING_FIELDS, type Probe, type ProbeType } from '../../model/probe/probe';
import type { NewBlock } from '../hcl/print';
import { block, blocks, newBlock, NUMBER, PORT, snakeCase, TEXT, TEXTS, type BlockSchema } from './shape';

/** All of a probe that the provider supports. */
export const PROBE: BlockSchema = {
  ...Object.fromEntries(TIMING_FIELDS.map((field) => [field, NUMBER])),
  httpGet: block({
    host: TEXT,
    path: TEXT,
    port: PORT,
    scheme: TEXT,
    httpHeaders: blocks('http_header', { name: TEXT, value: TEXT }),
  }),
  tcpSocket: block({ port: PORT }),
  grpc: block({ port: PORT, service: TEXT }),
  exec: block({ command: TEXTS }),
};

/** A probe as the `liveness_probe` block, or another probe block, of a `kubernetes_*` resource. See `unsupportedFields` for the rest. */
export function probeBlock(type: ProbeType, probe: Probe): NewBlock {
  return newBlock(snakeCase(probeKey(type)), PROBE, probe as JsonObject);
}

function outside(shape: BlockSchema, object: JsonObject): string[] {
  return Object.entries(object).flatMap(([key, value]) => {
    const field = Object.hasOwn(shape, key) ? shape[key] : undefined;
    if (!field) return value === undefined || value === null || value === '' ? [] : [key];
    return 'shape' in field && isJsonObject(value) ? outside(field.shape, value).map((path) => `${key}.${path}`) : [];
  });
}

/** The fields of a probe that the provider lacks, such as `terminationGracePeriodSeconds` and `tcpSocket.host`. */
export function unsupportedFields(probe: Probe): string[] {
  return outside(PROBE, probe as JsonObject);
}
