import { scriptOf } from '../../commands';
import { withEvidence, failuresSeen } from '../../evidence';
import type { Rule } from '../../rule';

/** Checks that pass only once a cluster has its peers, or a quorum of them. */
const NEEDS_PEERS: [name: string, pattern: RegExp][] = [
  [
    'a fully booted RabbitMQ node',
    /\brabbitmq(ctl|-diagnostics)\b.{0,80}\b(check_running|check_local_alarms|check_port_connectivity|check_virtual_hosts|node_health_check|await_startup)\b|\/api\/health(checks|\/checks)\//,
  ],
  ['an etcd quorum', /\betcdctl\b.{0,300}\b(endpoint health|cluster-health)\b/],
  ['a formed Elasticsearch cluster', /\/_cluster\/health(?![^\s]{0,100}local=true)/],
];

export const peerDeadlock: Rule = {
  id: 'peer-deadlock',
  title: 'Readiness probe can deadlock a StatefulSet',
  severity: 'warning',
  description:
    'A StatefulSet starts its pods one at a time, each after the previous one is ready, but the readiness probe needs other pods to be running. The rule knows such checks for RabbitMQ, etcd and Elasticsearch.',
  advice: 'Check only the local node, or create the StatefulSet with `podManagementPolicy: Parallel`.',
  hazards: [23],
  check({ container: { workload }, probes: { readiness }, observed }) {
    const { mode, replicas } = workload.record?.rollout ?? {};
    if (!readiness || workload.ref.kind !== 'StatefulSet' || mode !== 'ordered' || !replicas || replicas < 2)
      return null;
    const call = readiness.httpGet?.path ?? scriptOf(readiness);
    const [need] = NEEDS_PEERS.find(([, pattern]) => pattern.test(call)) ?? [];
    if (!need) return null;
    return {
      probe: 'readiness',
      message: `The readiness probe needs ${need}, but the ${replicas} pods start one at a time, so after a full stop the first pod can wait forever for the others.`,
      ...withEvidence(observed, observed.trouble === 'unready' ? failuresSeen(observed, ['readiness']) : null, [
        'app-unhealthy',
        'unknown',
      ]),
    };
  },
};
