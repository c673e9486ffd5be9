import { failing, found } from '../../facts/queries';
import { adoptKnownGood } from '../../remedies/repoint';
import { neverPassed } from '../../symptoms/failure';
import type { CauseMatcher } from '../cause';

export const execBroken: CauseMatcher = {
  id: 'exec-broken',
  blames: 'probe',
  curedBy: ['handler'],
  match(facts) {
    const output = facts.find('line', (_, origin) => origin === 'event');
    const broken = failing(facts, 'broken-command');
    // A command that has never passed may be wrong in ways that no message shows.
    const failure =
      broken ??
      facts.find(
        'failure',
        (each) => each.settings.exec && each.response.kind === 'negative' && !each.response.status && neverPassed(each),
      );
    if (!failure) return null;
    const { probe, settings, trouble, latest } = failure.data;
    if (!broken) {
      const misused = output?.data.means === 'config' || output?.data.means === 'permission';
      const summary = `The ${probe} probe's command fails before it checks the app.`;
      return {
        support: misused ? 'sign' : 'fit',
        for: found(failure, misused && output),
        usual: misused,
        summary,
        advice: 'Correct the command.',
      };
    }
    const unsplit = /\s/.test(settings.exec?.command?.[0] ?? '');
    const remedy = adoptKnownGood(facts, failure.data);
    const why = unsplit ? 'is a single string, which is treated as a file name' : 'cannot be run in this image';
    return {
      support: latest.signal.kind === 'exec-missing' ? 'proof' : 'sign',
      for: found(failure, output),
      summary: `The ${probe} probe's command ${why}${trouble === 'unchecked' ? ', so the app is never checked' : ''}.`,
      advice: unsplit
        ? 'Split the command into arguments, or run it with sh -c.'
        : `Add the program to the image${remedy ? '' : ', or test an HTTP path to use instead'}.`,
      remedy,
    };
  },
};
