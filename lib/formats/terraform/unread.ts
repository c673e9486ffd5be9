import { isJsonObject, type JsonObject } from '../../model/collections/json';
import { blocksOf, valueOf, type Block, type Body, type Value } from '../hcl/tree';
import { mentionsProbes } from '../probe-detection';
import { resourceOfType } from './resources';

/** A part of a Terraform file that may hold probes, and that is not read. */
export interface UnreadBlock {
  /** Terraform's name for it: "helm_release.web". */
  address: string;
  line: number;
  /** A clause. */
  reason: string;
}

const HEALTH_CHECK = /^google_compute_\w*(?:health_check|instance_group_manager)$/;
const APPLIES_OBJECTS = /^(?:kubernetes_manifest|kubectl_manifest|k8s_manifest|kustomization_resource)$/;
const DEPLOY_TOOL = /^(?:helm|argocd|kustomization|flux)_/;
/** An expression that has all its keys in view: a heredoc, a quoted text or an object, perhaps encoded or decoded. */
const IN_VIEW = /^(?:(?:yaml|json)(?:en|de)code\(\s*)?(?:<<|["{])/;
const READS_FILE = /\b(?:template)?file\(/;
/** A line of a heredoc that is all one expression. */
const WHOLE_LINE = /^[ \t]{0,200}\$\{/m;
const NAMES_VALUE = /\b(?:local|var)\./;
const LITERAL_KIND = /\bkind"?\s*[:=]\s*"?[A-Z]/;

function hidesKeys(value: Value | undefined): boolean {
  if (value?.kind === 'tuple') return value.items.some(hidesKeys);
  if (value?.kind !== 'expression') return false;
  return !IN_VIEW.test(value.written) || READS_FILE.test(value.written) || WHOLE_LINE.test(value.written);
}

/** Such as a ConfigMap that is written out in a heredoc. */
function plainlyHasNoProbes(source: string): boolean {
  const mayHaveSome = mentionsProbes(source) || /\bcontainers\b|\bvaluesFrom\b/.test(source);
  return LITERAL_KIND.test(source) && !READS_FILE.test(source) && !mayHaveSome;
}

function whyUnread(resource: Block, source: string, valuesText: string): string | null {
  const [type = ''] = resource.labels;
  if (APPLIES_OBJECTS.test(type)) {
    const isRead = type === 'kubernetes_manifest' && valueOf(valueOf(resource, 'manifest'), 'kind')?.kind === 'literal';
    if (isRead || plainlyHasNoProbes(source)) return null;
    return 'only a kubernetes_manifest that is written as an object with a literal kind is read';
  }
  if (!DEPLOY_TOOL.test(type)) return null;
  if (mentionsProbes(source)) return 'it sets probes, and Probedeck does not render what it deploys';
  const isHidden =
    ['values', 'set'].some((name) => hidesKeys(valueOf(resource, name))) ||
    blocksOf(resource, 'dynamic').some(({ labels: [name] }) => name?.startsWith('set')) ||
    (NAMES_VALUE.test(source) && mentionsProbes(valuesText));
  return isHidden ? 'its values come from an expression, and may set probes' : null;
}

/** A local module is read where its own files are. */
function whyModuleUnread(call: Block, source: string): string | null {
  const from = valueOf(call, 'source');
  const isLocal = from?.kind === 'literal' && String(from.value).startsWith('.');
  return !isLocal && mentionsProbes(source) ? 'it passes probes to a module that is not among the files' : null;
}

function addressOf({ type, labels }: Block): string {
  return (type === 'resource' ? labels : [type, ...labels]).join('.');
}

export function unreadBlocks(text: string, body: Body): UnreadBlock[] {
  const valuesText = [...blocksOf(body, 'locals'), ...blocksOf(body, 'variable')]
    .map(({ start, end }) => text.slice(start, end))
    .join('\n');
  return [...blocksOf(body, 'resource'), ...blocksOf(body, 'module')].flatMap((block) => {
    const source = text.slice(block.start, block.end);
    const reason = block.type === 'module' ? whyModuleUnread(block, source) : whyUnread(block, source, valuesText);
    return reason ? { address: addressOf(block), line: block.line, reason } : [];
  });
}

/** For a resource that is not read at all, and of which only the type and the text are known. */
function affectsProbes(type: string, source: string): boolean {
  if (APPLIES_OBJECTS.test(type)) return !plainlyHasNoProbes(source.replaceAll('\\"', '"'));
  if (DEPLOY_TOOL.test(type)) return mentionsProbes(source) || /\bvalues\b/.test(source);
  if (type === 'module') return mentionsProbes(source) || source.includes('health_check');
  const { kind, spec = {} } = resourceOfType(type) ?? {};
  return HEALTH_CHECK.test(type) || kind === 'Pod' || 'template' in spec || 'jobTemplate' in spec;
}

/** A nested block of an override replaces all those of its type, so any `spec` may change the probes. */
export function unreadOverrides(text: string, body: Body): UnreadBlock[] {
  return [...blocksOf(body, 'resource'), ...blocksOf(body, 'module')]
    .filter(({ type, labels: [first = ''], start, end }) =>
      affectsProbes(type === 'module' ? type : first, text.slice(start, end)),
    )
    .map((block) => ({ address: addressOf(block), line: block.line, reason: 'override files are not applied' }));
}

/** At each level, the JSON syntax takes an object or a list of objects. */
function membersOf(value: unknown): [string, unknown][] {
  return [value].flat().flatMap((each) => (isJsonObject(each) ? Object.entries(each) : []));
}

/** The addresses in a `.tf.json` file that may hold probes or health checks. */
export function unreadInJson({ resource, module }: JsonObject): string[] {
  return [...membersOf(resource), ['module', module] as const].flatMap(([type, named]) =>
    membersOf(named).flatMap(([name, body]) => (affectsProbes(type, JSON.stringify(body)) ? `${type}.${name}` : [])),
  );
}
