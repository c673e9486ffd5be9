import { placeholder, STRUCK } from './placeholder';
import { typesIn, type Probe, type SomeProbes } from './probe';
import { findSecrets, isSecretHeader, type Span } from './secrets';

type Hide = (secret: string) => string;

function replaceSpans(text: string, spans: Span[], hide: Hide): string {
  const pieces = spans.map(
    ([start, end], index) => hide(text.slice(start, end)) + text.slice(end, spans[index + 1]?.[0]),
  );
  return text.slice(0, spans[0]?.[0]) + pieces.join('');
}

/** The arguments are searched as one line, because a flag and its secret may be two of them. */
function hideInCommand(command: string[], hide: Hide): string[] {
  const spans = findSecrets(command.join('\t'));
  let [offset, first] = [0, 0];
  return command.map((argument) => {
    const [from, to] = [offset, offset + argument.length];
    offset = to + 1;
    // Both are in order, so no argument has to look through all the spans.
    while ((spans[first]?.[1] ?? Infinity) <= from) first++;
    let last = first;
    while ((spans[last]?.[0] ?? Infinity) < to) last++;
    const inside = spans
      .slice(first, last)
      .filter(([start, end]) => Math.max(start, from) < Math.min(end, to))
      // An argument that begins as a secret is one to its end, spaces and all.
      .map(([start, end]): Span => (start <= from ? [0, argument.length] : [start - from, Math.min(end, to) - from]));
    return replaceSpans(argument, inside[0]?.[0] === 0 ? inside.slice(0, 1) : inside, hide);
  });
}

export function hideInProbe(probe: Probe, hide: Hide): Probe {
  const { httpGet, exec } = probe;
  const hidden = { ...probe };
  if (exec?.command) hidden.exec = { ...exec, command: hideInCommand(exec.command, hide) };
  if (httpGet) {
    hidden.httpGet = { ...httpGet };
    if (httpGet.path) hidden.httpGet.path = replaceSpans(httpGet.path, findSecrets(httpGet.path), hide);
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

/** Free text, such as an event or a log, with the known secrets and whatever looks like one struck out. */
export function maskText(text: string, knownSecrets: readonly string[] = []): string {
  return replaceSpans(text, findSecrets(text, knownSecrets), () => STRUCK);
}
