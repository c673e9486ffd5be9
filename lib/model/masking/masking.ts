import { findCommandSecrets } from './command-secrets';
import { placeholder, MASKED } from './placeholder';
import { typesIn, type Probe, type SomeProbes } from '../probe/probe';
import { isSecretHeader } from './secret-names';
import { findPathSecrets, findSecrets } from './secrets';
import { replaceRanges } from './ranges';

type Hide = (secret: string) => string;

function hideInCommand(command: string[], hide: Hide): string[] {
  const { spans } = findCommandSecrets(command);
  return command.map((argument, index) => replaceRanges(argument, spans[index] ?? [], hide));
}

export function maskCommand(command: string[]): string[] {
  return hideInCommand(command, () => MASKED);
}

export function hideInProbe(probe: Probe, hide: Hide): Probe {
  const { httpGet, exec } = probe;
  const hidden = { ...probe };
  if (exec?.command) hidden.exec = { ...exec, command: hideInCommand(exec.command, hide) };
  if (httpGet) {
    hidden.httpGet = { ...httpGet };
    if (httpGet.path) hidden.httpGet.path = replaceRanges(httpGet.path, findPathSecrets(httpGet.path), hide);
    if (httpGet.httpHeaders) {
      hidden.httpGet.httpHeaders = httpGet.httpHeaders.map((header) =>
        isSecretHeader(header) ? { ...header, value: hide(header.value) } : header,
      );
    }
  }
  return hidden;
}

export function secretsIn(probe: Probe | null | undefined): string[] {
  const secrets: string[] = [];
  if (probe) hideInProbe(probe, (secret) => (secrets.push(secret), secret));
  return secrets;
}

/** A probe's secrets as a program may print them: also without a shell's quotes, or a header's scheme. */
export function printedSecretsOf(probe: Probe | null | undefined): string[] {
  const written = secretsIn(probe);
  const unquoted = written.length > 0 ? findCommandSecrets(probe?.exec?.command ?? []).values : [];
  const tokens = written.map((secret) => secret.replace(/^(?:basic|bearer|token) /i, ''));
  return [...new Set([...written, ...unquoted, ...tokens])];
}

/** With `earlier` given, a secret that was already there keeps its placeholder and a new one gets a new number. */
export function maskProbes<Some extends SomeProbes>(probes: Some, earlier: SomeProbes = {}): Some {
  const masked = { ...probes };
  for (const type of typesIn(probes)) {
    const probe = probes[type];
    const own = secretsIn(probe);
    if (!probe || own.length === 0) continue;
    const secrets = [...new Set([...secretsIn(earlier[type]), ...own])];
    const numbers = new Map(secrets.map((secret, index) => [secret, index]));
    masked[type] = hideInProbe(probe, (secret) => placeholder(type, numbers.get(secret) ?? -1));
  }
  return masked;
}

/** Free text, such as an event or a log, with the known secrets and whatever looks like one masked. */
export function maskText(text: string, knownSecrets: readonly string[] = []): string {
  return replaceRanges(text, findSecrets(text, knownSecrets), () => MASKED);
}
