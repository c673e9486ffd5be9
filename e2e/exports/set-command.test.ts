import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { editsFrom, parseAssignment } from '../../lib/engine/files/assignments';
import { exportSteps } from '../../lib/formats/export/registry';
import { mapProbeTypes, withDefaults } from '../../lib/model/probe/probe';
import { applyEdits } from '../../lib/model/probe/probe-edit';
import { ADDS_SECRET, AWKWARD, SIMPLE } from './cases';

const commandsOf = (steps) =>
  exportSteps('helm', steps).notes.flatMap((note) => /: probedeck (set .*)/s.exec(note)?.[1] ?? []);

describe('the "probedeck set" of an export', () => {
  it('comes through a shell as the change that was made', () => {
    for (const { steps } of [...SIMPLE, ...AWKWARD].filter((each) => each.steps.length === 1)) {
      const words = execFileSync('sh', ['-c', `printf '%s\\0' ${commandsOf(steps)[0]}`], { encoding: 'utf8' }).split(
        '\0',
      );
      const before = { ...mapProbeTypes(() => null), ...steps[0].before };
      const after = applyEdits(before, editsFrom(words.slice(3, -3).map(parseAssignment), before));
      for (const [type, probe] of Object.entries(steps[0].after))
        expect(after[type] && withDefaults(after[type]), words.join(' ')).toEqual(probe && withDefaults(probe));
    }
  });

  it('is left out where it would need a secret', () => {
    expect(commandsOf(ADDS_SECRET.steps)).toEqual([]);
  });
});
