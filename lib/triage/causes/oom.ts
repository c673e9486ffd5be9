import type { CauseRule } from '../evidence';

export const oom: CauseRule = ({ symptoms }) => {
  const symptom = symptoms.find(({ ending }) => ending?.by === 'oom');
  if (!symptom) return null;
  const limit = symptom.replica.spec.resources.memoryLimit;
  return {
    cause: 'oom',
    confidence: 'confirmed',
    summary: limit
      ? `It outgrew its memory limit of ${limit}. No probe change will help: raise the limit, or find the leak.`
      : 'It has no memory limit, so its node ran out. No probe change will help: set a request, or find the leak.',
  };
};
