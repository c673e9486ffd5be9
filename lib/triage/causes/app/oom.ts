import type { Replica } from '../../../model/kubernetes/workload';
import { found, lineThat } from '../../facts/queries';
import { SIGKILL_EXIT } from '../../symptoms/ending';
import { NO_PROBE_CHANGE, SYMPTOMS_OF_A_DOWN_APP, type CauseMatcher, type Hypothesis } from '../cause';

function limitOf(replica: Replica | null): string | null {
  const [own, pods] = [replica?.spec.resources.memoryLimit, replica?.pod.spec.memoryLimit];
  return own ? `its memory limit of ${own}` : pods ? `its pod's memory limit of ${pods}` : null;
}

function killedAtLimit(replica: Replica | null): Pick<Hypothesis, 'summary' | 'advice' | 'mayLack'> {
  const limit = limitOf(replica);
  return {
    summary: limit
      ? `The container exceeded ${limit}.`
      : 'The container has no memory limit, and its node ran out of memory.',
    advice: `${NO_PROBE_CHANGE}: ${limit ? 'raise the limit' : 'set a memory request'}, or look for a memory leak.`,
    mayLack: 'memory',
  };
}

export const oom: CauseMatcher = {
  id: 'oom',
  blames: 'app',
  explains: [...SYMPTOMS_OF_A_DOWN_APP, 'crash', 'sandbox', 'dependency', 'network', 'node-pressure'],
  match(facts) {
    const replica = facts.observation.symptoms[0]?.replica ?? null;
    const killed = facts.find('ending', ({ by }) => by === 'oom');
    const node = facts.find('node-memory');
    if (killed && node && limitOf(killed.subject)) {
      return {
        support: 'proof',
        for: [killed, node],
        summary: `The container was OOMKilled while its node is low on memory, so it may not have reached ${limitOf(killed.subject)}.`,
        advice:
          'A higher limit will not help on a node that is out of memory. Check the node, and the memory requests of its pods.',
      };
    }
    const leak = facts.find('leak');
    if (killed && leak) {
      return {
        support: 'proof',
        for: [killed, leak],
        summary: `The container exceeded ${limitOf(killed.subject)}. More memory only delayed that, so it probably has a memory leak.`,
        advice:
          'A higher limit would only delay the next OOM kill. Look for a memory leak, or a cache with no size limit.',
      };
    }
    if (killed)
      return { support: 'proof', for: found(killed, facts.find('memory-use')), ...killedAtLimit(killed.subject) };

    const line = lineThat(facts, 'oom');
    if (line && (facts.find('obstacle') ?? facts.find('ending', ({ by }) => by === 'start-error'))) {
      const summary = `The container cannot start within ${limitOf(replica) ?? 'the available memory'}.`;
      return {
        support: 'proof',
        for: [line],
        summary,
        advice: "Raise the limit, and check its unit: 'm' is not 'Mi'.",
        mayLack: 'memory',
      };
    }
    if (line) {
      const advice = `${NO_PROBE_CHANGE}: raise the heap size and memory limit, or look for a memory leak.`;
      // An error that others have followed may have cost only one request.
      const support = line === facts.find('line', (_, origin) => origin === line.origin) ? 'sign' : 'fit';
      return { support, for: [line], summary: 'The app reports that it ran out of memory.', advice };
    }
    const usual = facts.find('usual-ending', ({ by }) => by === 'oom');
    if (usual) return { support: 'sign', for: [usual], ...killedAtLimit(replica) };

    // The runtime reports OOMKilled only if it learns of it, which with a child process it may not.
    const unexplained = facts.find(
      'ending',
      ({ by, termination }) => by === 'unknown' && termination.exitCode === SIGKILL_EXIT,
    );
    if (!unexplained || !limitOf(replica)) return null;
    return {
      support: 'fit',
      for: found(unexplained),
      summary: `The container was killed with SIGKILL, and no event says why. It may have exceeded ${limitOf(replica)}.`,
      experiment: "Look for the OOM killer in the node's kernel log.",
    };
  },
};
