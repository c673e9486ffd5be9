import { isJsonObject, valueAt } from '../../model/json';
import { maskText, secretsIn } from '../../model/masking';
import { isSecretHeader } from '../../model/secrets';
import type { ManifestFile } from './manifest-file';

const STRUCK = '[masked]';
const VALUE_FIELD = /(\bvalue["']?[ \t]{0,80}[:=][ \t]{0,80})("(?:[^"\\]|\\.){0,4096}"|'(?:[^']|''){0,4096}'|\S.*)/g;

interface Findings {
  /** Struck out wherever they occur. */
  secrets: Set<string>;
  /** Often as plain as "8080", and so struck out only as a `value`, or as a line of their own. */
  envLines: Set<string>;
  plainHeaders: Set<string>;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'object' && value !== null) return Object.values(value).flatMap(stringsIn);
  return typeof value === 'string'
    ? value
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean)
    : [];
}

/** By shape, so that the objects that are not read, and a Secret on the same line of JSON, are covered too. */
function search(value: unknown, found: Findings): void {
  if (typeof value !== 'object' || value === null) return;
  for (const inner of Object.values(value)) search(inner, found);
  if (!isJsonObject(value)) return;
  const secrets = value.kind === 'Secret' ? stringsIn([value.data, value.stringData]) : [];
  for (const secret of secrets) found.secrets.add(secret);
  const env: unknown[] = Array.isArray(value.env) ? value.env : [];
  for (const line of stringsIn(env.map((variable) => valueAt(variable, ['value'])))) found.envLines.add(line);
}

function findingsIn({ reading, candidates }: ManifestFile): Findings {
  const found: Findings = { secrets: new Set(), envLines: new Set(), plainHeaders: new Set() };
  for (const { manifest } of reading.entries) search(manifest, found);
  const records = candidates.flatMap(({ object }) => object?.record ?? []);
  const containers = records.flatMap((record) => (record.type === 'workload' ? record.template.containers : []));
  for (const probe of containers.flatMap(({ probes }) => Object.values(probes))) {
    for (const secret of stringsIn(secretsIn(probe))) found.secrets.add(secret);
    for (const header of probe?.httpGet?.httpHeaders ?? [])
      if (!isSecretHeader(header)) found.plainHeaders.add(header.value);
  }
  return found;
}

/** Strikes env values and secrets out of a line of this file. */
export function lineMasker(file: ManifestFile): (line: string) => string {
  const { secrets, envLines, plainHeaders } = findingsIn(file);
  // As they read, and as they are written between quotes.
  const known = [...secrets].flatMap((secret) => [
    secret,
    JSON.stringify(secret).slice(1, -1),
    secret.replaceAll("'", "''"),
  ]);
  return (line) => {
    const content = line.trim();
    if (envLines.has(content) || secrets.has(content)) return line.replace(content, STRUCK);
    const withoutValues = line.replace(VALUE_FIELD, (field, key: string, value: string) => {
      const bare = /^["']?([\w.:/*-]*)["']?(?:[\s\]}]*$)/.exec(value)?.[1];
      return bare !== undefined && plainHeaders.has(bare) ? field : key + STRUCK;
    });
    return maskText(withoutValues, known);
  };
}
