import type { CauseRule } from '../evidence';
import { adoptKnownGood, weakenToTcp } from '../remedies/repoint';

export const grpcUnimplemented: CauseRule = (evidence) => {
  const fault = evidence.faults.find(({ kind }) => kind === 'grpc-unimplemented');
  if (!fault) return null;
  return {
    cause: 'grpc-unimplemented',
    confidence: 'confirmed',
    summary: 'The server speaks gRPC, but has no health service.',
    advice: 'The cure is to register grpc.health.v1.Health in the app.',
    remedy: adoptKnownGood(evidence, fault) ?? weakenToTcp(evidence, fault),
  };
};
