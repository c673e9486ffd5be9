import { FIELD_LABELS } from '@/lib/model/probe/describe-change';
import { describeHandler } from '@/lib/model/probe/describe-probe';
import { capitalise } from '@/lib/model/text/format';
import { headerNames, headersNamed } from '@/lib/model/probe/headers';
import { isJsonObject, type JsonObject } from '@/lib/model/collections/json';
import {
  handlerOf,
  handlerTypeOf,
  NUMBER_FIELDS,
  withHandler,
  type HttpHeader,
  type Probe,
} from '@/lib/model/probe/probe';
import { mergeCommand } from './merge-command';
import { agreedSide, mapVersions, mergeWhole, type ChooseSide, type Versions } from './three-way';

const LABELS: Record<string, string> = FIELD_LABELS;

function showValue(value: unknown): string | null {
  if (value === undefined) return null;
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function showHeaders(headers: HttpHeader[]): string[] {
  return headers.map(({ name, value }) => `${name}: ${value}`);
}

function showProbe(probe: Probe | null): string | null {
  if (!probe) return null;
  return [
    describeHandler(probe),
    ...showHeaders(probe.httpGet?.httpHeaders ?? []),
    ...NUMBER_FIELDS.flatMap((field) => (probe[field] === undefined ? [] : `${field}: ${probe[field]}`)),
  ].join('\n');
}

/** By name, so that it does not matter where in the list a header went. Theirs keep their order, and my new ones follow. */
function mergeHeaders(versions: Versions<HttpHeader[]>, ask: ChooseSide): HttpHeader[] | undefined {
  const merged = headerNames([...versions.theirs, ...versions.mine]).flatMap((name) => {
    const named = mapVersions(versions, (headers) => headersNamed(headers, name));
    return mergeWhole(`Header ${name}`, named, (headers) => showHeaders(headers).join('\n') || null, ask);
  });
  return merged.length > 0 ? merged : undefined;
}

function mergeField(key: string, versions: Versions<unknown>, ask: ChooseSide): unknown {
  const side = agreedSide(versions);
  if (side) return versions[side];
  const asLists = <Item>(): Versions<Item[]> => mapVersions(versions, (list) => (list ?? []) as Item[]);
  if (key === 'httpHeaders') return mergeHeaders(asLists(), ask);
  if (key === 'command') return mergeCommand(asLists(), ask);
  if (Object.values(versions).every(isJsonObject)) return mergeFields(versions as Versions<JsonObject>, ask);
  return mergeWhole(capitalise(LABELS[key] ?? key), versions, showValue, ask);
}

function mergeFields(versions: Versions<object>, ask: ChooseSide): JsonObject {
  const entries = Object.keys({ ...versions.theirs, ...versions.mine }).map((key) => {
    const values = mapVersions(versions, (object) => (object as JsonObject)[key]);
    return [key, mergeField(key, values, ask)] as const;
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Both sides' changes in one probe. Null stands for no probe. */
export function mergeProbe(versions: Versions<Probe | null>, ask: ChooseSide): Probe | null {
  const { base, mine, theirs } = versions;
  if (!base || !mine || !theirs) return mergeWhole('Probe', versions, showProbe, ask);
  const probes = { base, mine, theirs };
  if (new Set([base, mine, theirs].map(handlerTypeOf)).size === 1) return mergeFields(probes, ask);
  // Field by field, two kinds of handler would merge into a probe that has both.
  const handler = mergeWhole('Handler', mapVersions(probes, handlerOf), showProbe, ask);
  const rest = mapVersions(probes, (probe) => withHandler(probe, {}));
  return { ...handler, ...mergeFields(rest, ask) };
}
