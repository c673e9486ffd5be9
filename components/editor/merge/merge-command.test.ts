import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { mergeCommand } from './merge-command';

function merge(base, mine, theirs, answer = 'theirs') {
  const asked = [];
  const ask = (question) => (asked.push(question.subject), answer);
  const versions = { base: base.split(' '), mine: mine.split(' '), theirs: theirs.split(' ') };
  return { command: mergeCommand(versions, ask).join(' '), asked };
}

describe('mergeCommand', () => {
  it.each([
    ['ping a b', 'ping A b', 'ping a B', 'ping A B'],
    ['ping a b', 'ping a B', 'ping -v a b', 'ping -v a B'],
    ['ping a b', 'ping a b -v', 'ping a B', 'ping a B -v'],
    ['curl -H a -H b', 'curl -H a -H B', 'curl -H b', 'curl -H B'],
    ['ping a b', 'ping A b -v', 'ping A b', 'ping A b -v'],
  ])('merges %j, edited to %j and to %j, without asking', (base, mine, theirs, command) => {
    expect(merge(base, mine, theirs)).toEqual({ command, asked: [] });
  });

  it.each([
    ['ping a b', 'ping 1 B', 'ping 2 b', 'Argument 1', 'ping 1 B', 'ping 2 B'],
    ['ping 1 2', 'ping 2 3', 'ping 1 5', 'Argument 2', 'ping 2 3', 'ping 2 5'],
    ['ping -p 80 a', 'ping -p 81 a', 'ping a', 'Arguments 1 to 2', 'ping -p 81 a', 'ping a'],
    ['ping a', 'ping a -v', 'ping a -q', 'New arguments after argument 1', 'ping a -v', 'ping a -q'],
    ['ping a', 'one a', 'two a', 'Program', 'one a', 'two a'],
  ])('asks about %j, edited to %j and to %j', (base, mine, theirs, subject, ifMine, ifTheirs) => {
    expect(merge(base, mine, theirs, 'mine')).toEqual({ command: ifMine, asked: [subject] });
    expect(merge(base, mine, theirs, 'theirs').command).toBe(ifTheirs);
  });

  it("gives back one side's command when the other changed nothing, however its words repeat", () => {
    const command = fc.array(fc.constantFrom('-H', 'a', 'b'), { minLength: 1 }).map((words) => words.join(' '));
    fc.assert(
      fc.property(command, command, (base, edited) => {
        for (const [mine, theirs] of [
          [edited, base],
          [base, edited],
          [edited, edited],
        ]) {
          expect(merge(base, mine, theirs)).toEqual({ command: edited, asked: [] });
        }
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
