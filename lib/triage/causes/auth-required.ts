import { alwaysFailing, found, lineThat } from '../facts/questions';
import { adoptKnownGood, weakenToTcp } from '../remedies/repoint';
import type { Cause } from './cause';

export const authRequired: Cause = {
  id: 'auth-required',
  blames: 'probe',
  match(facts) {
    const failure = alwaysFailing(facts, 'login');
    if (!failure) return null;
    const { probe, answer } = failure.data;
    const remedy = adoptKnownGood(facts, failure.data) ?? weakenToTcp(facts, failure.data);
    if (!answer.status) {
      return {
        support: 'sign',
        for: found(failure, lineThat(facts, 'login')),
        summary: `The app refuses the ${probe} probe's login, or the probe has none.`,
        advice: 'The cure is to give the probe the password, from an env variable.',
        remedy,
      };
    }
    return {
      // A 403 is also how some servers turn down plain HTTP, or a Host that they do not know.
      support: answer.status === 401 ? 'sign' : 'fit',
      for: [failure],
      usual: true,
      summary: `The ${probe} probe's path answers ${answer.status}: it wants a login that the probe does not have.`,
      advice: 'The cure is a health path that needs no login. If the app has one, test it.',
      remedy,
    };
  },
};
