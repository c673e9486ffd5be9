import { truncate } from '../../model/text/format';
import type { ContainerManifest, TemplateManifest } from '../../model/kubernetes/manifest';
import type { ContainerTraits, Labels, PodTraits, Silences } from '../../model/kubernetes/records';
import { isSidecar } from './pod-spec';

const SILENCE_PREFIX = 'probedeck.io/silence.';
const MAX_REASON_LENGTH = 500;
/** `--port 8081`, `-p 8081`, `=:8081` or `0.0.0.0:8081`. After another host's name, a port is one that it calls. */
const OWN_PORT =
  /(?:(?:(?<![a-z])port|[a-z]Port|(?<![A-Z])PORT| -p|-listen)[= ]|(?:^|[= ]|:\/\/)(?:0\.0\.0\.0|\[::\]|[*+]|\$\(\w{1,60}\))?:)(\d{2,5})(?![\w.])/g;

// Shared, since most objects have none.
const NO_ENTRIES = Object.freeze({});
const NO_NAMES = Object.freeze([]);

function orNone(names: string[]): readonly string[] {
  return names.length > 0 ? names : NO_NAMES;
}

/** An annotation with no reason silences nothing. */
export function silencesIn(annotations: Labels | null | undefined): Silences {
  const entries = Object.entries(annotations ?? {})
    .filter(([key, reason]) => key.startsWith(SILENCE_PREFIX) && reason.trim() !== '')
    .map(([key, reason]) => [key.slice(SILENCE_PREFIX.length), truncate(reason.trim(), MAX_REASON_LENGTH)]);
  return entries.length > 0 ? (Object.fromEntries(entries) as Silences) : NO_ENTRIES;
}

function preStopOf({ lifecycle }: ContainerManifest): ContainerTraits['preStop'] {
  if (!lifecycle?.preStop) return null;
  const { sleep, exec } = lifecycle.preStop;
  const slept = /\bsleep (\d{1,9})s?(?![\w.])/.exec(exec?.command?.join(' ') ?? '')?.[1];
  return { sleepSeconds: Number(sleep?.seconds ?? slept) || 0 };
}

function portsInArgs({ command, args }: ContainerManifest): readonly string[] {
  if (!command && !args) return NO_NAMES;
  return orNone(Array.from([command, args].flat().join(' ').matchAll(OWN_PORT), ([, port = '']) => port));
}

function containerTraits(container: ContainerManifest): ContainerTraits {
  const { name, ports, env } = container;
  return {
    name,
    udpPortNames: orNone((ports ?? []).flatMap((port) => (port.protocol === 'UDP' && port.name ? port.name : []))),
    portsInArgs: portsInArgs(container),
    literalEnv: orNone((env ?? []).flatMap((variable) => (variable.valueFrom ? [] : variable.name))),
    preStop: preStopOf(container),
  };
}

function interceptorOf({ metadata }: TemplateManifest): PodTraits['interceptedBy'] {
  const marker = (key: string): string | undefined => metadata?.labels?.[key] ?? metadata?.annotations?.[key];
  if (marker('linkerd.io/inject') === 'enabled') return 'Linkerd';
  const unrewritten = marker('sidecar.istio.io/rewriteAppHTTPProbers') === 'false';
  return unrewritten && marker('sidecar.istio.io/inject') !== 'false' ? 'Istio' : null;
}

export function slimTraits(template: TemplateManifest): PodTraits {
  const { metadata, spec } = template;
  return {
    labels: metadata?.labels ?? NO_ENTRIES,
    silences: silencesIn(metadata?.annotations),
    restartPolicy: spec.restartPolicy ?? 'Always',
    hostNetwork: spec.hostNetwork === true,
    interceptedBy: interceptorOf(template),
    containers: [...spec.containers, ...(spec.initContainers ?? []).filter(isSidecar)].map(containerTraits),
  };
}
