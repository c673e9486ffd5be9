import { failing, found } from '../facts/questions';
import { sendForwardedProto } from '../remedies/headers';
import { adoptKnownGood } from '../remedies/repoint';
import type { Cause } from './cause';

export const redirect: Cause = {
  id: 'redirect',
  blames: 'probe',
  curedBy: ['handler'],
  match(facts) {
    const failure = failing(facts, 'redirect');
    if (!failure) return null;
    const { probe, answer, latest } = failure.data;
    const to = answer.redirect;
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
