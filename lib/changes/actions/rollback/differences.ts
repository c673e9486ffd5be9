import { dump } from 'js-yaml';
import type { TemplateDifference } from '../../../model/api/change';
import { formatPath, mapStrings, sameJson, valueAt, type FieldPath } from '../../../model/collections/json';
import type { ContainerManifest, TemplateManifest } from '../../../model/kubernetes/manifest';
import { maskCommand, maskProbes, maskText } from '../../../model/masking/masking';
import { PROBE_TYPES, probeKey, type Probe } from '../../../model/probe/probe';
import { shellQuote } from '../../../model/text/shell';

/** One thing that a template sets. Its value is real, and is only compared. */
interface Field {
  container: string | null;
  field: string;
  path: FieldPath;
  value: unknown;
  /** Masked. Absent where only the name may be shown. */
  text?: string;
}

interface Found {
  path: FieldPath;
  difference: TemplateDifference;
}

/** Any other field is only named, since a hook, an annotation or a field of a later Kubernetes may hold a secret. */
const SHOWN = [
  'image',
  'imagePullPolicy',
  'resources',
  'ports',
  'workingDir',
  'securityContext',
  'serviceAccountName',
  'nodeSelector',
  'priorityClassName',
  'terminationGracePeriodSeconds',
];
/** Lists whose entries are told apart by name. */
const ENTRY_LABELS: Record<string, string> = { env: 'env variable', volumes: 'volume' };
const CONTAINER_LISTS = ['initContainers', 'containers'] as const;
const REORDERED: TemplateDifference = {
  container: null,
  field: 'order of containers, env variables or volumes',
  change: 'changed',
};

function asText(value: unknown): string {
  return typeof value === 'string' ? value : dump(value, { lineWidth: -1, sortKeys: true }).trimEnd();
}

function fieldsOf(holder: object, path: FieldPath, container: string | null, skipped: readonly string[]): Field[] {
  return Object.entries(holder).flatMap(([key, value]: [string, unknown]): Field[] => {
    if (skipped.includes(key) || sameJson(value, {}) || value === null) return [];
    const label = ENTRY_LABELS[key];
    if (!label || !Array.isArray(value))
      return [
        { container, field: key, path: [...path, key], value, ...(SHOWN.includes(key) && { text: asText(value) }) },
      ];
    // A name may be there twice.
    return [...new Set(value.map(({ name }: { name: string }) => name))].map((name) => ({
      container,
      field: `${label} ${name}`,
      path: [...path, key, { name }],
      value: value.filter((entry: { name: string }) => entry.name === name),
    }));
  });
}

function containerFields(spec: ContainerManifest, path: FieldPath, envValues: string[]): Field[] {
  const container = spec.name;
  const command = (spec.command ?? []) as string[];
  // Together, since a flag may be in the one and its value in the other.
  const words = maskCommand([...command, ...((spec.args ?? []) as string[])]).map((word) =>
    shellQuote(maskText(word, envValues)),
  );
  const texts: Record<string, string> = {
    command: words.slice(0, command.length).join(' '),
    args: words.slice(command.length).join(' '),
  };
  for (const type of PROBE_TYPES) {
    const probe = spec[probeKey(type)] as Probe | undefined;
    if (probe)
      texts[probeKey(type)] = asText(
        mapStrings(maskProbes({ [type]: probe })[type], (text) => maskText(text, envValues)),
      );
  }
  return fieldsOf(spec, path, container, ['name']).map((each) =>
    Object.hasOwn(texts, each.field) ? { ...each, text: texts[each.field] } : each,
  );
}

function metadataFields({ metadata }: TemplateManifest): Field[] {
  const entries = (key: 'labels' | 'annotations', label: string): Field[] =>
    Object.entries(metadata?.[key] ?? {}).map(([name, value]) => ({
      container: null,
      field: `${label} ${name}`,
      path: ['metadata', key, name],
      value,
      ...(key === 'labels' && { text: value }),
    }));
  return [...entries('labels', 'label'), ...entries('annotations', 'annotation')];
}

function everyField(template: TemplateManifest, envValues: string[]): Field[] {
  const { spec } = template;
  return [
    ...CONTAINER_LISTS.flatMap((list) =>
      (spec[list] ?? []).flatMap((each) => containerFields(each, ['spec', list, { name: each.name }], envValues)),
    ),
    ...fieldsOf(spec, ['spec'], null, CONTAINER_LISTS),
    ...metadataFields(template),
  ];
}

export function envValuesOf({ spec }: TemplateManifest): string[] {
  const variables = CONTAINER_LISTS.flatMap((list) => spec[list] ?? []).flatMap(({ env }) => env ?? []);
  return variables.flatMap(({ value }) => (typeof value === 'string' ? value : []));
}

/** The names in each of its lists, of the entries that the other template has too. */
function orderOf({ spec }: TemplateManifest, other: TemplateManifest): Record<string, string[]> {
  const lists: FieldPath[] = [
    ['volumes'],
    ...CONTAINER_LISTS.flatMap((list) => [[list], ...(spec[list] ?? []).map(({ name }) => [list, { name }, 'env'])]),
  ];
  const shared = lists.map((path): [string, string[]] => [
    formatPath(path),
    ((valueAt(spec, path) ?? []) as { name: string }[]).flatMap(({ name }) =>
      valueAt(other.spec, [...path, { name }]) ? name : [],
    ),
  ]);
  return Object.fromEntries(shared.filter(([, names]) => names.length > 1));
}

/** Every field that differs, masked, and with its path in the template. */
export function differencesBetween(from: TemplateManifest, to: TemplateManifest): Found[] {
  const envValues = [from, to].flatMap(envValuesOf);
  const byPath = (template: TemplateManifest): Map<string, Field> =>
    new Map(everyField(template, envValues).map((field) => [formatPath(field.path), field]));
  const [before, after] = [byPath(from), byPath(to)];
  const found = [...new Map([...before, ...after])].flatMap(([key, { container, field, path }]): Found[] => {
    const [old, next] = [before.get(key), after.get(key)];
    if (sameJson(old?.value, next?.value)) return [];
    const values = { before: old?.text ?? null, after: next?.text ?? null };
    const change = (!old && 'added') || (!next && 'removed') || 'changed';
    // Where only a secret differs, both sides read the same.
    return [{ path, difference: { container, field, change, ...(values.before !== values.after && { values }) } }];
  });
  return sameJson(orderOf(from, to), orderOf(to, from)) ? found : [...found, { path: ['spec'], difference: REORDERED }];
}
