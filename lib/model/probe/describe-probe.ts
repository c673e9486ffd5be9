import { capitalise, countOf, formatSeconds, formatWindow } from '../text/format';
import { timingOf, type DeclaredPorts, type HandlerType, type Probe, type ProbeType, type Timing } from './probe';
import { shellQuote } from '../text/shell';
import { detectionWindow, killWindow, recoveryWindow } from './timing';

export const HANDLER_LABELS: Record<HandlerType, string> = {
  httpGet: 'HTTP',
  tcpSocket: 'TCP',
  grpc: 'gRPC',
  exec: 'Exec',
};

function describeAddress({ host, port }: { host?: string; port?: number | string }, ports: DeclaredPorts): string {
  const number = ports.find(({ name }) => name === port)?.port;
  return `on ${host ? `host ${host}, ` : ''}port ${port ?? '?'}${number ? ` (${number})` : ''}`;
}

/** What a probe calls, in one line: "GET /healthz on port http (8080)". `ports` gives a named port its number. */
export function describeHandler({ httpGet, tcpSocket, grpc, exec }: Probe, ports: DeclaredPorts = []): string {
  if (httpGet) {
    const path = (httpGet.path ?? '').replace(/^\/?/, '/');
    const protocol = httpGet.protocol === 'HTTP2' ? ' over HTTP/2' : '';
    return `${httpGet.scheme === 'HTTPS' ? 'HTTPS ' : ''}GET ${path} ${describeAddress(httpGet, ports)}${protocol}`;
  }
  if (tcpSocket) return `TCP ${describeAddress(tcpSocket, ports)}`;
  if (grpc) {
    const mode = grpc.mode === 'TLS' ? ' over TLS' : '';
    return `gRPC ${grpc.service ? `service ${grpc.service} ` : ''}${describeAddress(grpc, [])}${mode}`;
  }
  if (exec) return `exec ${(exec.command ?? []).map(shellQuote).join(' ')}`;
  return 'no handler';
}

const WITHOUT_PROBE: Record<ProbeType, string> = {
  startup: 'The other probes start after their own initial delays, whether or not the app has started.',
  liveness: 'The container is not restarted if it hangs, only if it exits.',
  readiness: 'The container counts as ready and gets traffic as soon as it has started.',
};

/** The one consequence that matters most, as a clause: "a hung container is restarted after 7 to 10 s". */
export function describeEffect(type: ProbeType, timing: Timing): string {
  const hang = formatWindow(detectionWindow(timing, 'hang'));
  switch (type) {
    case 'startup':
      return `a container that hangs during startup is restarted after ${formatWindow(killWindow(timing, 'hang'))}`;
    case 'liveness':
      return `a hung container is restarted after ${hang}`;
    case 'readiness':
      return `a hung container stops getting traffic after ${hang}`;
  }
}

function consequences(type: ProbeType, timing: Timing, hasStartupProbe: boolean): string[] {
  const effect = `${capitalise(describeEffect(type, timing))}.`;
  const { earliest } = killWindow(timing, 'refusal');
  const budget = formatSeconds(earliest);
  switch (type) {
    case 'startup':
      return [`The app has at least ${budget} to start. The other probes wait until this one passes.`, effect];
    case 'liveness':
      if (hasStartupProbe) return [effect];
      return earliest > 0
        ? [effect, `With no startup probe, the app may have only ${budget} to start.`]
        : [effect, 'With no startup probe, the app may be restarted as soon as it starts.'];
    case 'readiness':
      return [effect, `Traffic returns ${formatWindow(recoveryWindow(timing))} after the container recovers.`];
  }
}

/** A probe, or its absence, in plain sentences. */
export function describeProbe(type: ProbeType, probe: Probe | null, hasStartupProbe: boolean): string[] {
  if (!probe) return [WITHOUT_PROBE[type]];
  const timing = timingOf(probe);
  if (!timing) return ["The probe's timing is unknown, because a setting is not a plain number."];
  const { periodSeconds, timeoutSeconds, failureThreshold } = timing;
  const failures = failureThreshold === 1 ? 'the first failure' : `${countOf(failureThreshold, 'failure')} in a row`;
  return [
    ...consequences(type, timing, hasStartupProbe),
    `The probe runs every ${formatSeconds(periodSeconds)}, times out after ${formatSeconds(timeoutSeconds)}, and acts on ${failures}.`,
  ];
}
