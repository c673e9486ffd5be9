import { containerTraitsOf } from '../../../audit/pod';
import { listOf } from '../../../model/text/format';
import { isMeshProxy } from '../../../model/kubernetes/mesh';
import { portOf } from '../../../model/probe/probe';
import type { Fact, Facts } from '../../facts/fact';
import { alwaysFailing, found, provenElsewhere, workingSiblings } from '../../facts/queries';
import { adoptSibling, adoptTested, switchPort } from '../../remedies/repoint';
import type { CauseMatcher, Hypothesis } from '../cause';

/** A response from such a port does not show that the app is healthy. */
const SIDE_PORT = /metric|prom|debug|pprof|jmx/;

function only<Item>(items: Item[]): Item | undefined {
  return new Set(items).size === 1 ? items[0] : undefined;
}

function appPorts({ data: { replica } }: Fact<'failure'>): number[] {
  return replica.spec.ports.filter(({ name }) => !SIDE_PORT.test(name ?? '')).map(({ port }) => port);
}

/** Declared, or named in its arguments. */
function ownPorts(facts: Facts, { data: { replica } }: Fact<'failure'>): number[] {
  const inArgs = containerTraitsOf(facts.observation.container)?.portsInArgs ?? [];
  return [...replica.spec.ports.map(({ port }) => port), ...inArgs.map(Number)];
}

/** The kubelet fails to parse such a name as a number, and Istio's agent returns 400. */
function unknownName(facts: Facts): Hypothesis | null {
  const failure = facts.find('failure', ({ settings, port, latest }) => {
    const named = typeof (settings.httpGet ?? settings.tcpSocket)?.port === 'string';
    return (
      (named && port === null) ||
      (latest.signal.result === 'errored' && /strconv\.Atoi: parsing|port .{1,80} not found/.test(latest.message))
    );
  });
  if (!failure) return null;
  const port = only(appPorts(failure));
  return {
    support: 'proof',
    for: [failure],
    summary: `The ${failure.data.probe} probe names a port that the container does not declare, so it never reaches the app.`,
    remedy:
      adoptTested(facts, failure.data) ??
      (port ? switchPort(facts, failure.data, port, 'This is the only port that the container declares.') : null),
  };
}

function provenByTest(facts: Facts, failure: Fact<'failure'>): Hypothesis | null {
  const { probe, port, response } = failure.data;
  const test = provenElsewhere(facts, failure.data);
  if (!test || test.data.endpoint.port === port) return null;
  // An app may open its ports one after another, so another port's response does not rule out a slow start.
  const mayOpenLater = response.kind === 'refused' && ownPorts(facts, failure).some((own) => own === port);
  return {
    support: mayOpenLater || test.data.route === 'portforward' ? 'sign' : 'proof',
    for: [failure, test],
    summary: `The ${probe} probe calls port ${port}, but the app responds on port ${test.data.endpoint.port}.`,
    remedy: adoptTested(facts, failure.data),
  };
}

function suggestedByPorts(facts: Facts, failure: Fact<'failure'>): Hypothesis | null {
  const { probe, port, replica, response, settings } = failure.data;
  const listeners = facts.find('listeners', (all) => all.length > 0);
  if (port === null || listeners?.data.some((each) => each.port === port)) return null;
  const declared = replica.spec.ports.map((each) => each.port);
  const logged = (listeners?.data ?? []).filter(({ on }) => on !== 'loopback').map((each) => each.port);
  const sibling = facts.find('pass', (pass) => pass.where === 'pod' && pass.port !== null && pass.port !== port);
  const own = ownPorts(facts, failure);
  const undeclared = !own.includes(port) && (appPorts(failure).length > 0 || sibling !== undefined);
  // A log that names only the container's other ports may be of an app that is half started.
  const strays = logged.filter((each) => !own.includes(each));
  const likely =
    response.kind === 'refused'
      ? undeclared || strays.length > 0
      : response.kind === 'hidden' && undeclared && logged.length > 0;

  const siblings = workingSiblings(facts, failure.data).flatMap(([, other]) => portOf(other, replica.spec.ports) ?? []);
  const [other, reasoning] =
    (
      [
        [only(logged), 'The app logs that it listens on this port.'],
        [only(siblings.filter((each) => each !== port)), 'Another probe of the container calls this port.'],
        [undeclared ? only(appPorts(failure)) : undefined, 'This is the only port that the container declares.'],
      ] as const
    ).find(([candidate]) => candidate !== undefined) ?? [];
  // The sibling's path is known to be served on its port, and this probe's is not.
  const copied =
    sibling &&
    sibling.data.settings.httpGet &&
    settings.httpGet &&
    adoptSibling(facts, failure.data, sibling.data.probe);
  // A readiness probe that a rollout changed, and that has never passed, is more likely wrong than the app is slow.
  const brought =
    probe === 'readiness' && facts.find('rollout', ({ changes }) => changes.some((change) => change.includes(probe)));
  const ports =
    declared.length > 0 && !own.includes(port) ? ` The container declares only ${listOf(declared.map(String))}.` : '';
  return {
    support: likely ? 'sign' : 'fit',
    for: found(failure, logged.length > 0 && listeners, sibling, brought),
    usual: Boolean(brought),
    summary: `The ${probe} probe calls port ${port}, where ${response.kind === 'no-such-path' ? 'its path is not served' : 'nothing seems to listen'}.${ports}`,
    experiment: 'Test the probe on another port to confirm.',
    advice: settings.exec && "Correct the port in the probe's command.",
    remedy: copied || (other && reasoning ? switchPort(facts, failure.data, other, reasoning) : null),
  };
}

export const wrongPort: CauseMatcher = {
  id: 'wrong-port',
  blames: 'probe',
  curedBy: ['handler'],
  explains: ['bound-to-localhost', 'ipv4-only', 'host-rejected', 'wrong-path'],
  match(facts) {
    // A mesh's proxy has its probes from the mesh, on ports that it does not declare.
    if (isMeshProxy(facts.observation.container.spec)) return null;
    const failure = alwaysFailing(facts, 'refused', 'hidden', 'no-such-path');
    return unknownName(facts) ?? (failure ? (provenByTest(facts, failure) ?? suggestedByPorts(facts, failure)) : null);
  },
};
