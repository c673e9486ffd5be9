import { attributesOf, type Body, type Value } from '../../../formats/hcl/tree';
import { isJsonObject, valueAt } from '../../../model/collections/json';
import { maskText, secretsIn } from '../../../model/masking/masking';
import { isSecretHeader } from '../../../model/masking/secret-names';
import { MASKED } from '../../../model/masking/placeholder';
import { findSecrets, MIN_KNOWN_SECRET_LENGTH } from '../../../model/masking/secrets';
import type { ManifestFile } from '../read/manifest-file';

/** A string with an interpolation may have quotes inside it, and is taken to the end of its line. */
const VALUE_FIELD =
  /(\bvalue["']?[ \t]{0,80}[:=][ \t]{0,80})("(?:(?![$%]\{)[^"\\]|\\.){0,4096}"|'(?:[^']|''){0,4096}'|\S.*)/g;
/** In a JSON patch, the path of a probe's setting and the number that it gets. */
const PROBE_NUMBER = /Probe\/[\w/]{1,60}["',\s]{1,80}value["']?: ?\d{1,10}\b/;
const NUMBER_OR_VALUE = new RegExp(`${PROBE_NUMBER.source}|${VALUE_FIELD.source}`, 'g');
const WORD = /[A-Za-z\d]+/g;
/** No format folds or escapes it, and it is long enough to be masked as it is. */
const ALWAYS_INTACT = /^[\w./:=+@-]{4,}$/;

interface KnownSecrets {
  /** Masked wherever they occur. */
  secrets: Set<string>;
  /** Those of a probe's or a command's secrets, since a file may fold or escape whatever stands between two. */
  words: Set<string>;
  /** Often as plain as "8080", and so masked only as a `value`, or as a line of their own. */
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

function wordsOf(secrets: string[]): string[] {
  return secrets.flatMap((secret) => (ALWAYS_INTACT.test(secret) ? [] : (secret.match(WORD) ?? [])));
}

/** By shape, so that the objects that are not read, and a Secret on the same line of JSON, are covered too. */
function search(value: unknown, found: KnownSecrets): void {
  if (typeof value !== 'object' || value === null) return;
  for (const inner of Object.values(value)) search(inner, found);
  if (!isJsonObject(value)) return;
  const secrets = value.kind === 'Secret' ? stringsIn([value.data, value.stringData]) : [];
  for (const secret of secrets) found.secrets.add(secret);
  const command = [value.command, value.args].flat().filter((word) => typeof word === 'string');
  for (const secret of stringsIn(secretsIn({ exec: { command } }))) found.secrets.add(secret);
  for (const word of wordsOf(secretsIn({ exec: { command } }))) found.words.add(word);
  const env: unknown[] = Array.isArray(value.env) ? value.env : [];
  for (const line of stringsIn(env.map((variable) => valueAt(variable, ['value'])))) found.envLines.add(line);
}

/** The manifest has such an expression without its strings, and the file may have each on a line of its own. */
function secretsInCommands(holder: Body | Value | undefined): string[] {
  if (holder && 'items' in holder) return holder.items.flatMap(secretsInCommands);
  const own = attributesOf(holder).flatMap(({ name, value }) => {
    if (value.kind !== 'expression' || !/^(command|args|exec|\w+Probe)$/.test(name)) return secretsInCommands(value);
    const text = value.written.replace(/\s+/g, ' ');
    return findSecrets(text).map((span) => text.slice(...span));
  });
  return [...own, ...(holder && 'blocks' in holder ? holder.blocks.flatMap(secretsInCommands) : [])];
}

function knownSecretsIn({ reading, candidates }: ManifestFile): KnownSecrets {
  const found: KnownSecrets = {
    secrets: new Set(secretsInCommands(reading.terraform)),
    words: new Set(),
    envLines: new Set(),
    plainHeaders: new Set(),
  };
  for (const { manifest } of reading.entries) search(manifest, found);
  const records = candidates.flatMap(({ object }) => object?.record ?? []);
  const containers = records.flatMap((record) => (record.type === 'workload' ? record.template.containers : []));
  for (const probe of containers.flatMap(({ probes }) => Object.values(probes))) {
    for (const secret of stringsIn(secretsIn(probe))) found.secrets.add(secret);
    for (const word of wordsOf(secretsIn(probe))) found.words.add(word);
    for (const header of probe?.httpGet?.httpHeaders ?? [])
      if (!isSecretHeader(header)) found.plainHeaders.add(header.value);
  }
  return found;
}

/** Masks env values and secrets in a line of this file. `above` is the line before it. */
export function lineMasker(file: ManifestFile): (line: string, above?: string) => string {
  const { secrets, words, envLines, plainHeaders } = knownSecretsIn(file);
  // As they read, and as they are written between quotes.
  const known = [...secrets, ...words].flatMap((secret) => [secret, secret.replaceAll("'", "''")]);
  // One that is too short to be masked wherever it occurs is masked as a word, also after a short flag or an escape.
  const maskShort = (word: string, at: number, line: string): string => {
    if (word.length > MIN_KNOWN_SECRET_LENGTH) return word;
    return words.has(word) || (/[-\\]/.test(line[at - 1] ?? '') && words.has(word.slice(1))) ? MASKED : word;
  };
  const folded = [...secrets, ...envLines].map((value) => ` ${value} `).join('\n');
  /** YAML may break a value at any of its spaces. */
  const isPartOfValue = (content: string): boolean => {
    const part = content.replace(/["'][,\]} ]{0,8}$/, '');
    return /\w/.test(part) && folded.includes(` ${part} `);
  };
  return (line, above = '') => {
    const content = line.trim();
    if (envLines.has(content) || secrets.has(content) || isPartOfValue(content)) return line.replace(content, MASKED);
    if (/^"?value"?: \d+,?$/.test(content) && /Probe\/[\w/]{1,60}["',]*$/.test(above.trim())) return line;
    const withoutValues = line.replace(NUMBER_OR_VALUE, (field, key: string | undefined, value: string) => {
      if (!key) return field;
      const bare = /^["']?([\w.:/*-]*)["']?(?:[\s\]}]*$)/.exec(value)?.[1];
      return bare !== undefined && plainHeaders.has(bare) ? field : key + MASKED;
    });
    return maskText(withoutValues, known).replace(WORD, maskShort);
  };
}
