import { alwaysFailing, found, provenElsewhere } from '../../facts/queries';
import { adoptKnownGood } from '../../remedies/repoint';
import type { CauseMatcher } from '../cause';

export const wrongPath: CauseMatcher = {
  id: 'wrong-path',
  blames: 'probe',
  curedBy: ['handler'],
  match(facts) {
    const failure = alwaysFailing(facts, 'no-such-path', 'login', 'bad-request');
    if (!failure) return null;
    const { response, probe, settings, port } = failure.data;
    if (response.kind !== 'no-such-path') {
      return response.status
        ? { support: 'fit', for: [failure], summary: `The ${probe} probe's path may be wrong.` }
        : null;
    }
    const proven = provenElsewhere(facts, failure.data);
    const remedy = adoptKnownGood(facts, failure.data);
    const test = settings.grpc
      ? "Correct the probe's service, or leave it empty."
      : 'Test a path that the app serves. If it passes, you can apply it in one click.';
    return {
      support: proven?.data.endpoint.port === port ? 'proof' : 'sign',
      for: found(failure, proven),
      summary: response.status
        ? `The ${probe} probe returned HTTP ${response.status}: the app does not serve its path.`
        : `The app does not have the gRPC service that the ${probe} probe names.`,
      advice: remedy ? undefined : test,
      remedy,
    };
  },
};
