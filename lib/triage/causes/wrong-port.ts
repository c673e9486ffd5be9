import { listOf } from '../../model/format';
import { portOf } from '../../model/probe';
import type { CauseRule, Diagnosis, Evidence, Fault } from '../evidence';
import { neverPassed, nobodyListens, passesElsewhere, provenElsewhere, soundSiblings } from '../findings';
import { adoptTested, switchPort } from '../remedies/repoint';

const ADVICE = 'Test the probe on another port to be sure.';

function only<Item>(items: Item[]): Item | undefined {
  return new Set(items).size === 1 ? items[0] : undefined;
}

/** The kubelet takes a name that no port has for a number, and fails to parse it. */
function unknownName(evidence: Evidence, fault: Fault): Diagnosis | null {
  if (
    !/strconv\.Atoi: parsing|port .* not found/.test(fault.latest.message) ||
    fault.latest.signal.result !== 'errored'
  )
    return null;
  const port = only(fault.replica.spec.ports.map((declared) => declared.port));
  return {
    cause: 'wrong-port',
    confidence: 'confirmed',
    summary: `The ${fault.probe} probe names a port that the container does not declare, so it never runs.`,
    remedy:
      adoptTested(evidence, fault) ??
      (port ? switchPort(evidence, fault, port, 'It is the only port declared.') : null),
  };
}

function provenByTest(evidence: Evidence, fault: Fault): Diagnosis | null {
  const port = provenElsewhere(evidence, fault)?.endpoint.port;
  const misdirected = nobodyListens(fault) || fault.kind === 'reset' || fault.latest.signal.status === 404;
  if (!misdirected || port === undefined || fault.port === null || port === fault.port) return null;
  // An app may open its ports one after another, so another port's answer does not rule out a slow start.
  const declared =
    fault.kind === 'refused' && fault.replica.spec.ports.some((candidate) => candidate.port === fault.port);
  return {
    cause: 'wrong-port',
    confidence: declared ? 'likely' : 'confirmed',
    alternatives: declared ? ['slow-start', 'bound-to-localhost'] : [],
    summary: `The ${fault.probe} probe calls port ${fault.port}, and the app answers on ${port}.`,
    remedy: adoptTested(evidence, fault),
  };
}

function suggestedByPorts(evidence: Evidence, fault: Fault): Diagnosis | null {
  const { ports } = fault.replica.spec;
  const declared = ports.map(({ port }) => port);
  const logged = (evidence.log?.listeners ?? []).filter(({ on }) => on !== 'loopback').map(({ port }) => port);
  if (!nobodyListens(fault) || fault.port === null || evidence.log?.listeners.some(({ port }) => port === fault.port))
    return null;
  const undeclared = declared.length > 0 && !declared.includes(fault.port);
  // A log that names only the container's other ports may be of an app that is half started.
  const strays = logged.filter((port) => !declared.includes(port));
  if (!undeclared && strays.length === 0) return null;

  const siblings = soundSiblings(evidence, fault).flatMap(({ probe }) => portOf(probe, ports) ?? []);
  const [port, reasoning] =
    (
      [
        [only(logged), 'The app logs that it listens there.'],
        [only(siblings.filter((other) => other !== fault.port)), 'Another probe of the container calls it.'],
        [undeclared ? only(declared) : undefined, 'It is the only port declared.'],
      ] as const
    ).find(([candidate]) => candidate !== undefined) ?? [];
  return {
    cause: 'wrong-port',
    confidence: undeclared && (logged.length > 0 || !fault.opaque) ? 'likely' : 'possible',
    alternatives: ['slow-start'],
    summary: `The ${fault.probe} probe calls port ${fault.port}, where nothing seems to listen.`,
    because: [
      ...(undeclared ? [`The container declares only ${listOf(declared.map(String))}.`] : []),
      ...(logged.length > 0 ? [`Its log says that it listens on ${listOf([...new Set(logged)].map(String))}.`] : []),
    ],
    advice: ADVICE,
    remedy: port && reasoning ? switchPort(evidence, fault, port, reasoning) : null,
  };
}

export const wrongPort: CauseRule = (evidence) => {
  for (const fault of evidence.faults.filter(
    (candidate) => neverPassed(candidate) && !passesElsewhere(evidence, candidate),
  )) {
    const diagnosis =
      unknownName(evidence, fault) ?? provenByTest(evidence, fault) ?? suggestedByPorts(evidence, fault);
    if (diagnosis) return diagnosis;
  }
  return null;
};
