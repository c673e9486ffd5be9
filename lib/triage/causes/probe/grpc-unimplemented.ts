import { failing } from '../../facts/queries';
import { adoptKnownGood, weakenToTcp } from '../../remedies/repoint';
import type { CauseMatcher } from '../cause';

export const grpcUnimplemented: CauseMatcher = {
  id: 'grpc-unimplemented',
  blames: 'probe',
  curedBy: ['handler'],
  match(facts) {
    const failure = failing(facts, 'no-health-service');
    if (!failure) return null;
    return {
      support: 'proof',
      for: [failure],
      summary: 'The gRPC server does not implement the health service.',
      advice: 'Register grpc.health.v1.Health in the app.',
      remedy: adoptKnownGood(facts, failure.data) ?? weakenToTcp(facts, failure.data),
    };
  },
};
