import { alwaysFailing, found, lineThat } from '../../facts/queries';
import { adoptKnownGood, weakenToTcp } from '../../remedies/repoint';
import type { CauseMatcher } from '../cause';

const WRONG_PASSWORD = /using password: YES|WRONGPASS|invalid password|authentication failed|ACCESS[_-]REFUSED/i;

export const authRequired: CauseMatcher = {
  id: 'auth-required',
  blames: 'probe',
  curedBy: ['handler'],
  match(facts) {
    const failure = alwaysFailing(facts, 'login');
    if (!failure) return null;
    const { probe, response, latest } = failure.data;
    const remedy = adoptKnownGood(facts, failure.data) ?? weakenToTcp(facts, failure.data);
    if (!response.status) {
      const seen = found(failure, lineThat(facts, 'login'));
      // Its clients may have that same password, and a weaker probe would hide it.
      if (WRONG_PASSWORD.test(latest.message)) {
        const advice = 'Check the Secret. A database keeps the password that was set when its volume was created.';
        return { support: 'sign', for: seen, summary: `The app rejects the ${probe} probe's password.`, advice };
      }
      const advice = 'Give the probe the password through an environment variable.';
      return {
        support: 'sign',
        for: seen,
        summary: `The app requires credentials that the ${probe} probe does not send.`,
        advice,
        remedy,
      };
    }
    return {
      // A 403 is also how some servers turn down plain HTTP, or a Host that they do not know.
      support: response.status === 401 ? 'sign' : 'fit',
      for: [failure],
      usual: true,
      summary: `The ${probe} probe returned HTTP ${response.status}: its path requires credentials that the probe does not send.`,
      advice: 'Use a health path that needs no login. If the app has one, test it.',
      remedy,
    };
  },
};
