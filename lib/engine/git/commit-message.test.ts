import { expect, it } from 'vitest';
import { storedChange } from '@/fixtures/changes';
import { viewerOf, WHOLE_VIEW } from '../../model/api/people';
import { commitMessage } from './commit-message';
import { cureOf } from './cures';

function messageFor(evidence: string[], viewer = WHOLE_VIEW): string {
  const diagnosis = { summary: 'The probe times out.', confidence: 'likely' as const, evidence };
  const change = storedChange({ diagnosis }, { state: 'cured', detail: 'It stayed ready.' });
  return commitMessage(viewer, [{ ...cureOf(change, [change]), source: 'overlays/prod' }]);
}

it('gives the edit, the verdict, the evidence and the outcome', () => {
  expect(messageFor(['It failed 6 times.'])).toMatch(
    /^web: Liveness timeout 1 s → 5 s\n\n.*overlays\/prod.*Verdict: Timeout too short \(likely\).*It failed 6 times.*Outcome: Cured.*It stayed ready/s,
  );
});

it('has no verdict for someone who may not read what it rests on', () => {
  const message = messageFor(['It failed 6 times.'], viewerOf('shop', ['pods']));
  expect(message).toContain('Outcome: Cured');
  expect(message).not.toMatch(/Verdict|times/);
});

it.each([
  ['a\n\nSigned-off-by: a', /^Signed-off-by/m],
  ['a\n--- a/b\n+++ b/b', /^(?:---|\+\+\+)/m],
  ['fixes #12, closes GH-3 and https://example.com/a/b/issues/4', /#12|GH-3|issues\/4/],
  ['ask @admins', /@admins/],
  ['[skip ci] [CI SKIP] ***NO_CI***', /skip ci|ci skip|no_ci/i],
  ['\x1b[2J\u202e', /[\x1b\u202e]/],
  ['GET /?token=hunter2-hunter2', /hunter2/],
])('keeps %j from a cluster harmless', (text, active) => expect(messageFor([text])).not.toMatch(active));
