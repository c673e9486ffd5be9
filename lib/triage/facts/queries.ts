import { sameJson } from '../../model/collections/json';
import { portOf, PROBE_TYPES, sameHandler, type Probe, type ProbeType } from '../../model/probe/probe';
import { passes, provesEndpoint, type TestSample } from '../../model/probe/probe-test';
import { endpointOf, maskEndpoint } from '../../model/probe/test-endpoint';
import type { Meaning } from '../signatures/signature';
import { responseOf, isOfStarting, type ResponseKind } from '../symptoms/probe-response';
import { failuresOf } from '../symptoms/events';
import { neverPassed, type Failure } from '../symptoms/failure';
import type { Fact, Facts } from './fact';

// Queries of the facts that several causes share.

/** The facts among these that were found. */
export function found(...facts: (Fact | Fact[] | undefined | false)[]): Fact[] {
  return facts.flat().filter((fact) => fact !== undefined && fact !== false);
}

export function failing(facts: Facts, ...kinds: ResponseKind[]): Fact<'failure'> | undefined {
  return facts.find('failure', ({ response }) => kinds.includes(response.kind));
}

export function lineThat(facts: Facts, ...meanings: Meaning[]): Fact<'line'> | undefined {
  return facts.find('line', ({ means }) => means && meanings.includes(means));
}

/** The newest test that called or ran what this probe does. */
export function testOf(facts: Facts, { settings, replica }: Failure): Fact<'test'> | undefined {
  const own = endpointOf(settings, replica.spec.ports);
  if (!own || facts.all('test').length === 0) return undefined;
  const masked = maskEndpoint(own);
  // Once masked, a path with another token in it looks the same.
  return facts.find(
    'test',
    ({ endpoint, asProbed }) => sameJson(endpoint, masked) && (asProbed || sameJson(own, masked)),
  );
}

export function passingSamples(facts: Facts, failure: Failure): TestSample[] {
  // A port is open also while its queue is full, which is when a TCP probe times out.
  if (failure.settings.tcpSocket && failure.response.kind === 'timeout') return [];
  return testOf(facts, failure)?.data.samples.filter(passes) ?? [];
}

function passingTest(facts: Facts, failure: Failure): Fact<'test'> | undefined {
  return passingSamples(facts, failure).length > 0 ? testOf(facts, failure) : undefined;
}

/** That what this probe calls passed on the pod's loopback, which the kubelet does not reach. */
export function loopbackPassOf(facts: Facts, failure: Failure): Fact<'test'> | undefined {
  const test = passingTest(facts, failure);
  return test?.data.route === 'portforward' ? test : undefined;
}

/** That what this probe calls has been seen to pass where the kubelet calls it. */
export function passOf(facts: Facts, failure: Failure): Fact | undefined {
  const tested = loopbackPassOf(facts, failure) ? undefined : passingTest(facts, failure);
  return tested ?? facts.find('pass', ({ settings }) => sameHandler(settings, failure.settings));
}

/** A failure of these kinds by a probe that has never passed where the kubelet calls it. */
export function neverReached(facts: Facts, ...kinds: ResponseKind[]): Fact<'failure'> | undefined {
  return facts.find(
    'failure',
    (each) => kinds.includes(each.response.kind) && neverPassed(each) && !passOf(facts, each),
  );
}

/** A failure of these kinds by a probe that has passed nowhere, and so may itself be at fault. */
export function alwaysFailing(facts: Facts, ...kinds: ResponseKind[]): Fact<'failure'> | undefined {
  return facts.find(
    'failure',
    (each) =>
      kinds.includes(each.response.kind) && neverPassed(each) && !passOf(facts, each) && !passingTest(facts, each),
  );
}

/** The newest test that passed somewhere other than where this probe goes. */
export function provenElsewhere(facts: Facts, failure: Failure): Fact<'test'> | undefined {
  if (passingSamples(facts, failure).length > 0) return undefined;
  const own = testOf(facts, failure);
  return facts.find('test', (test) => provesEndpoint(test) && !sameJson(test.endpoint, own?.data.endpoint));
}

/** The container's other probes that call something else, and against which nothing is known but a late start. */
export function workingSiblings(facts: Facts, { probe: own, settings, replica, port }: Failure): [ProbeType, Probe][] {
  const { probes, ports } = facts.observation.container.spec;
  return PROBE_TYPES.flatMap((type): [ProbeType, Probe][] => {
    const probe = probes[type];
    if (!probe || type === own || sameHandler(probe, settings)) return [];
    const failures = failuresOf(replica, type);
    const passing = facts.find('pass', (pass) => pass.probe === type);
    // One that a startup probe holds back has had no turn to fail, on a port that may be as dead.
    const untried = failures.length === 0 || portOf(probe, ports) === port;
    return passing || (untried && failures.every((event) => isOfStarting(responseOf(replica, event))))
      ? [[type, probe]]
      : [];
  });
}

/** That others fail with it, which speaks against a cause of its own. */
export function sharedTrouble(facts: Facts): Fact[] {
  return found(facts.find('node'), facts.find('neighbours'), facts.find('simultaneous'));
}

/** The names that the container and its Services give to the probe's port. By convention they tell its protocol. */
export function portNames(facts: Facts, { replica, port }: Failure): string[] {
  const own = replica.spec.ports.find((declared) => declared.port === port)?.name;
  const served = (facts.observation.container.workload.services ?? []).flatMap(({ ports }) => ports);
  const names = [own, ...served.filter(({ target }) => target === port || target === own).map(({ name }) => name)];
  return names.filter((name) => typeof name === 'string');
}
