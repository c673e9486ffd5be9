import type { ContainerManifest, PodSpecManifest } from '../../model/kubernetes/manifest';
import type { PodRecord } from '../../model/kubernetes/records';
import { allContainers } from './pod-spec';

const MAX_NAMES = 30;
const MAX_SEARCHED_LENGTH = 8192;
const NONE = Object.freeze({});

const HOST = String.raw`([a-z][a-z\d-]{0,62}(?:\.[a-z\d][a-z\d-]{0,62}){0,6})`;
/** A name counts only where its place shows it to be an address, so that no other part of a value is kept. */
const ADDRESSES = [
  String.raw`(?:://|@)${HOST}(?![\w.-]|[^\s/]{0,256}@)`,
  String.raw`(?<![\w.:/@-])${HOST}(?::| )\d{2,5}(?![\w@.])`,
  String.raw`(?:(?:[Hh]ost(?:name)?|[Ss]erver|addr(?:ess)?)[= ]|\s-h ?|nslookup |getent hosts )${HOST}(?![\w.-])`,
].map((source) => new RegExp(source, 'g'));
const ADDRESS_VARIABLE = /(?:HOST(?:NAME)?|ADDR(?:ESS)?|SERVER|SERVICE|SVC|ENDPOINT|BROKER|UPSTREAM|BACKEND|URL)S?$/i;
/** An app serves on without these. */
const TELEMETRY_VARIABLE =
  /(?:^|_)(?:OTEL|OTLP|JAEGER|ZIPKIN|(?:DOG)?STATSD|SENTRY|DD|APM|TRAC(?:E|ING)|METRICS?|COLLECTOR)(?:_|$)/i;

function namesIn({ env, command, args }: ContainerManifest): string[] {
  const values = (env ?? []).map(({ name, value }) =>
    typeof value === 'string' && !TELEMETRY_VARIABLE.test(name)
      ? `${ADDRESS_VARIABLE.test(name) ? 'host=' : ''}${value}`
      : '',
  );
  const names = [...values, [command, args].flat().join(' ')].flatMap((text) =>
    ADDRESSES.flatMap((pattern) =>
      Array.from(text.slice(0, MAX_SEARCHED_LENGTH).matchAll(pattern), ([, name]) => name),
    ),
  );
  // Copied, since a slice of a string keeps the whole of it in memory.
  return structuredClone([...new Set(names)].slice(0, MAX_NAMES)) as string[];
}

export function serviceNamesIn(spec: PodSpecManifest): PodRecord['serviceNames'] {
  const entries = allContainers(spec)
    .map((container) => [container.name, namesIn(container)] as const)
    .filter(([, names]) => names.length > 0);
  return entries.length > 0 ? Object.fromEntries(entries) : NONE;
}
