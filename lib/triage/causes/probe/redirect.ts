import { failing, found } from '../../facts/queries';
import { sendForwardedProto } from '../../remedies/headers';
import { adoptKnownGood } from '../../remedies/repoint';
import type { CauseMatcher } from '../cause';

export const redirect: CauseMatcher = {
  id: 'redirect',
  blames: 'probe',
  curedBy: ['handler'],
  match(facts) {
    const failure = failing(facts, 'redirect');
    if (!failure) return null;
    const { probe, response, latest } = failure.data;
    const to = response.redirect;
    const known = adoptKnownGood(facts, failure.data);
    const effect = to
      ? `to ${to.scheme.toUpperCase()} on port ${to.port}, where it fails`
      : latest.signal.result === 'warning'
        ? 'to another host. The kubelet counts that as a pass, so the app is not checked'
        : 'in a loop';
    return {
      support: 'proof',
      for: found(failure),
      summary: `The app redirects the ${probe} probe ${effect}.`,
      advice: known ? undefined : 'Test a path that does not redirect. If it passes, you can apply it in one click.',
      remedy: known ?? (to?.scheme === 'https' ? sendForwardedProto(facts, failure.data) : null),
    };
  },
};
