import { listOf } from '../../../model/text/format';
import { portOf, timingOf, withDefaults, type Probe, type Timing } from '../../../model/probe/probe';
import { hasMaskedSecret, masked } from '../secret-placeholders';
import { escapeBytes } from '../safe-text';
import { changedIn, probesAfter, containerLabel, type SelectingService, type ContainerChange } from '../step';

const MAX_SECONDS = 300;
const MAX_THRESHOLD = 10;

/** A readiness probe as the health check of a Google load balancer. */
export interface GoogleCheck {
  type: 'HTTP' | 'HTTPS' | 'TCP' | 'GRPC';
  numbers: Record<'checkIntervalSec' | 'timeoutSec' | 'healthyThreshold' | 'unhealthyThreshold', number>;
  port: number;
  /** Masked. */
  requestPath?: string;
  hostHeader?: string;
  grpcServiceName?: string;
  /** Those that send to the container, with only the ports that do. Null where they are not known. */
  services: SelectingService[] | null;
}

interface Translation {
  check: GoogleCheck | null;
  /** What the check leaves out, or why there is none. */
  losses: string[];
}

export const STATUS_NOTE = 'Google treats only HTTP 200 as healthy. The kubelet accepts 200 to 399.';

function numbersOf(timing: Timing): { numbers: GoogleCheck['numbers']; losses: (string | false)[] } {
  const { initialDelaySeconds, periodSeconds, timeoutSeconds, successThreshold, failureThreshold } = timing;
  const spacing = Math.max(periodSeconds, timeoutSeconds);
  const numbers = {
    checkIntervalSec: Math.min(spacing, MAX_SECONDS),
    timeoutSec: Math.min(timeoutSeconds, MAX_SECONDS),
    healthyThreshold: Math.min(successThreshold, MAX_THRESHOLD),
    unhealthyThreshold: Math.min(failureThreshold, MAX_THRESHOLD),
  };
  const losses = [
    initialDelaySeconds > 0 && "a load balancer's check has no initial delay",
    timeoutSeconds > periodSeconds &&
      `Google allows no timeout above the interval, so the interval is ${numbers.checkIntervalSec} s, not ${periodSeconds} s`,
    spacing > MAX_SECONDS && `Google allows no interval or timeout above ${MAX_SECONDS} s, so it is lowered to that`,
    Math.max(successThreshold, failureThreshold) > MAX_THRESHOLD &&
      `Google allows no threshold above ${MAX_THRESHOLD}, so it is lowered to that`,
  ];
  return { numbers, losses };
}

/** The kubelet reads a path as part of a URL. Google takes only what is encoded already. */
function requestPathOf(path: string): string {
  if (hasMaskedSecret(path)) return path;
  const [sent = ''] = path.split('#');
  const encoded = sent.replace(/[^\w/.~%!?$&'()*+,;=:-]/gu, (odd) => escapeBytes(odd, '%'));
  return (encoded.startsWith('/') ? '' : '/') + encoded;
}

function servicesOf({ services, spec }: ContainerChange, probed: number): SelectingService[] | null {
  const declared = spec?.ports ?? [];
  // A container need not declare the ports that it listens on.
  const reaches = ({ target }: SelectingService['ports'][number]): boolean =>
    target === probed ||
    declared.some(({ name, port }) => target === name || target === port) ||
    (declared.length === 0 && typeof target === 'number');
  const narrowed = services?.map(({ name, ports }) => ({ name, ports: ports.filter(reaches) }));
  return narrowed?.filter(({ ports }) => ports.length > 0) ?? null;
}

function translate(
  step: ContainerChange,
  readiness: Probe | null,
): { check: GoogleCheck | null; losses: (string | false)[] } {
  const none = (why: string): Translation => ({ check: null, losses: [why] });
  if (!readiness) return none('it has no readiness probe to base a check on');
  const { httpGet, tcpSocket, grpc } = masked(withDefaults(readiness));
  if (!httpGet && !tcpSocket && !grpc) return none('a load balancer cannot run a command');
  if ((httpGet ?? tcpSocket)?.host) return none('a load balancer calls the pod, and the probe calls another host');
  const timing = timingOf(readiness);
  if (!timing) return none('a number of the readiness probe is an expression');
  const port = portOf(readiness, step.spec?.ports ?? []);
  if (port === null) return none("the number of the readiness probe's port is not known");
  const services = servicesOf(step, port);
  if (services?.length === 0) return none('no Service sends traffic to it, so no load balancer checks it');

  const headers = httpGet?.httpHeaders ?? [];
  const host = headers.find(({ name }) => name.toLowerCase() === 'host');
  const { numbers, losses } = numbersOf(timing);
  const otherType = grpc ? 'GRPC' : 'TCP';
  const httpType = httpGet?.scheme === 'HTTPS' ? 'HTTPS' : 'HTTP';
  return {
    check: {
      type: httpGet ? httpType : otherType,
      numbers,
      port,
      requestPath: httpGet?.path && requestPathOf(httpGet.path),
      hostHeader: host?.value,
      grpcServiceName: grpc?.service || undefined,
      services,
    },
    losses: [
      ...losses,
      headers.some((header) => header !== host) && "a load balancer's check sends no custom headers except Host",
    ],
  };
}

/** Of the readiness probe as it is after the step, whether or not the step changed it. */
export function googleCheckOf(step: ContainerChange): Translation {
  const { check, losses } = translate(step, probesAfter(step).readiness);
  const others = changedIn(step).filter((type) => type !== 'readiness');
  const leftOut =
    others.length > 0 && `a load balancer checks only readiness, so the change to ${listOf(others)} is left out`;
  return { check, losses: [leftOut, ...losses].flatMap((loss) => (loss ? `${containerLabel(step)}: ${loss}.` : [])) };
}
