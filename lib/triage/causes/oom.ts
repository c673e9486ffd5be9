import type { CauseRule } from '../evidence';

export const oom: CauseRule = ({ symptoms, log }) => {
  const killed = symptoms.find(({ ending }) => ending?.by === 'oom');
  if (killed) {
    const limit = killed.replica.spec.resources.memoryLimit;
    return {
      cause: 'oom',
      confidence: 'confirmed',
      summary: limit
        ? `It outgrew its memory limit of ${limit}.`
        : 'It has no memory limit, and its node ran out of memory.',
      because: ['The runtime reports OOMKilled. Probe failures just before that are a symptom.'],
      advice: `No probe change will help: ${limit ? 'raise the limit' : 'give it a memory request'}, or find the leak.`,
    };
  }
  if (!log?.outOfMemory || !symptoms.some(({ ending }) => ending?.by === 'exit')) return null;
  return {
    cause: 'oom',
    confidence: 'likely',
    alternatives: ['crash'],
    summary: 'It exits by itself, having run out of memory.',
    because: ['Its previous log reports that it is out of memory.'],
    advice: 'No probe change will help: raise its heap size and memory limit, or find the leak.',
  };
};
