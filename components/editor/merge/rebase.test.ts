import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { maskProbes } from '@/lib/model/masking/masking';
import { secretsByPlaceholder, unmaskProbe } from '@/lib/model/masking/unmasking';
import { mergeProbe } from './merge-probe';
import { withBasePlaceholders, rebase } from './rebase';

const sending = (headers) => ({
  httpGet: { port: 80, httpHeaders: Object.entries(headers).map(([name, value]) => ({ name, value })) },
});
const [FIRST, SECOND] = ['[masked:liveness-1]', '[masked:liveness-2]'];

/** As the server shows it. Here a secret is its own id. */
function revision(liveness) {
  const probes = { startup: null, liveness, readiness: null };
  return { probes: maskProbes(probes), secretIds: Object.fromEntries(secretsByPlaceholder(probes)) };
}

function rebased(base, mine, theirs, answer = 'mine') {
  const asked = [];
  const ask = ({ subject }) => (asked.push(subject), answer);
  return { probe: rebase('liveness', revision(base), mine, revision(theirs), ask), asked };
}

describe('rebase', () => {
  const base = sending({ Authorization: 'old' });

  it('keeps each value with its header when they insert a secret before mine', () => {
    const theirs = sending({ 'X-Api-Key': 'key', Authorization: 'old' });
    const { probe, asked } = rebased(base, sending({ Authorization: FIRST, Accept: '*/*' }), theirs);
    expect(unmaskProbe(probe, { liveness: theirs })).toEqual(
      sending({ 'X-Api-Key': 'key', Authorization: 'old', Accept: '*/*' }),
    );
    expect(asked).toEqual([]);
  });

  it('follows a secret that I moved and they renumbered', () => {
    const theirs = sending({ 'X-Api-Key': 'key', Authorization: 'old' });
    expect(rebased(base, sending({ Cookie: FIRST }), theirs).probe).toEqual(
      sending({ 'X-Api-Key': FIRST, Cookie: SECOND }),
    );
  });

  it('shows that they replaced a secret, and asks if I typed over it too', () => {
    const theirs = sending({ Authorization: 'new' });
    expect(withBasePlaceholders(revision(base), revision(theirs)).liveness).toEqual(sending({ Authorization: SECOND }));
    expect(rebased(base, sending({ Authorization: 'typed' }), theirs).asked).toEqual(['Header Authorization']);
  });

  it.each([
    ['that they removed', FIRST],
    ['that I made up', SECOND],
  ])('gives no other value to a placeholder %s', (_, value) => {
    expect(rebased(base, sending({ Cookie: value }), sending({ 'X-Api-Key': 'key' })).probe).toEqual(
      sending({ 'X-Api-Key': FIRST, Cookie: '[masked]' }),
    );
  });

  it('writes what a merge of the real values would, or nothing where a secret is gone', () => {
    const secrets = fc.constantFrom('one', 'two', 'three', 'four');
    const headers = fc.uniqueArray(fc.tuple(fc.constantFrom('Authorization', 'Cookie', 'X-Api-Key'), secrets), {
      selector: ([name]) => name,
    });
    const probe = headers.map((entries) => sending(Object.fromEntries(entries)));
    const valuesOf = ({ httpGet }) => (httpGet.httpHeaders ?? []).map(({ value }) => value);
    fc.assert(
      fc.property(probe, probe, probe, fc.constantFrom('mine', 'theirs'), (base, mine, theirs, answer) => {
        // The form holds the base's placeholders, and as plain text whatever else I typed.
        const typed = JSON.stringify(mine).replace(/"(one|two|three|four)"/g, (quoted, secret) =>
          valuesOf(base).includes(secret) ? quoted : `"typed ${secret}"`,
        );
        const inForm = [...secretsByPlaceholder({ liveness: base })].reduce(
          (text, [name, secret]) => text.replaceAll(`"${secret}"`, `"${name}"`),
          typed,
        );
        const expected = mergeProbe({ base, mine: JSON.parse(typed), theirs }, () => answer);
        const write = () => unmaskProbe(rebased(base, JSON.parse(inForm), theirs, answer).probe, { liveness: theirs });
        const isGone = (value) => valuesOf(base).includes(value) && !valuesOf(theirs).includes(value);
        if (valuesOf(expected).some(isGone)) expect(write).toThrow('Type the real value');
        else expect(write()).toEqual(expected);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});
