import { isJsonObject, type JsonObject } from '../model/collections/json';

// Charts and operators each have a layout of their own, so their probes are recognised by the names that they share.

const TYPE = '(?:liveness|readiness|startup)';
const FIELDS = ['httpGet', 'tcpSocket', 'initialDelaySeconds', 'periodSeconds', 'failureThreshold', 'successThreshold'];
const PROBE_KEY = new RegExp(`${TYPE}[_-]?probes?$`, 'i');
const TYPE_KEY = new RegExp(`^${TYPE}$`, 'i');
const RELATED_KEY = new RegExp(`probe|${TYPE}`, 'i');

const NAME = '(?:[lL]iveness|[rR]eadiness|[sS]tartup)(?:Probe|_probe)';
/** A key, or a step of a path. The word in a sentence is neither, nor is the image named `livenessprobe`. */
const IN_TEXT = new RegExp(
  [
    String.raw`(?:${NAME}|initialDelaySeconds)(?:[\\"']{0,2}[ \t]{0,80}[:={]|\+:|[./]\w)`,
    String.raw`[\w\]][./]${NAME}\b`,
    String.raw`probes[\\"']{0,2}[ \t]{0,80}[:=./][\s{\\"']{0,200}${TYPE}\b`,
  ].join('|'),
);
const COMMENT_LINE = /^[ \t]{0,200}(?:#|\/\/).*/gm;

/** For text that is not parsed: a template, an expression, or a document inside a string. */
export function mentionsProbes(text: string): boolean {
  return IN_TEXT.test(text) && IN_TEXT.test(text.replace(COMMENT_LINE, ''));
}

function isProbe(key: string, value: unknown, parentKey: string): boolean {
  // Some charts take a probe as a block of text.
  if (typeof value === 'string') return PROBE_KEY.test(key) && /:\s|\$\{/.test(value);
  if (!isJsonObject(value) || Object.keys(value).length === 0) return false;
  if (PROBE_KEY.test(key) || (TYPE_KEY.test(key) && /probes?$/i.test(parentKey))) return true;
  return RELATED_KEY.test(key) && FIELDS.some((field) => field in value);
}

function holds(value: unknown, key: string, inStrings: boolean): boolean {
  if (typeof value === 'string') return inStrings && mentionsProbes(value);
  if (Array.isArray(value)) return value.some((item) => isProbe(key, item, '') || holds(item, key, inStrings));
  if (!isJsonObject(value)) return false;
  return Object.entries(value).some(([name, inner]) => isProbe(name, inner, key) || holds(inner, name, inStrings));
}

/** The first of the object's own keys that has a probe at any depth. */
export function keyWithProbes(object: JsonObject, { inStrings }: { inStrings: boolean }): string | undefined {
  return Object.keys(object).find((key) => holds({ [key]: object[key] }, '', inStrings));
}
