import { ProbedeckError } from '../api/errors';
import { mapStrings } from '../collections/json';
import { hideInProbe, secretsIn } from './masking';
import { placeholder, PLACEHOLDER, MASKED } from './placeholder';
import { PROBE_TYPES, type Probe, type SomeProbes } from '../probe/probe';

const BLANK = '\0';

/** The placeholders that `maskProbes(probes)` hands out, each with the secret that it stands for. */
export function secretsByPlaceholder(probes: SomeProbes): Map<string, string> {
  return new Map(
    PROBE_TYPES.flatMap((type) =>
      [...new Set(secretsIn(probes[type]))].map((secret, index) => [placeholder(type, index), secret] as const),
    ),
  );
}

/** Puts the real values back. Placeholders are numbered by position, so `origin` must be the probes that they came from. */
export function unmaskProbe(edited: Probe, origin: SomeProbes): Probe {
  const secrets = secretsByPlaceholder(origin);
  const restore = (write: (secret: string) => string): Probe =>
    mapStrings(edited, (text) => {
      if (/\[masked\b/.test(text.replaceAll(PLACEHOLDER, ''))) throw unusable(MASKED, 'is not a whole placeholder');
      return text.replaceAll(PLACEHOLDER, (name) => {
        const secret = secrets.get(name);
        if (secret === undefined) throw unusable(name, 'matches no value of this container');
        return write(secret);
      });
    });
  const probe = restore((secret) => secret);
  // Compared by position, since the same text may also be hidden somewhere else.
  const restored = textOf(restore(blank));
  const shown = textOf(hideInProbe(probe, blank));
  if (restored.split('').some((character, index) => character === BLANK && shown[index] !== BLANK)) {
    throw unusable('A masked value', 'was moved to where it would be shown');
  }
  return probe;
}

function blank(secret: string): string {
  return BLANK.repeat(secret.length);
}

/** Every string of a probe, end to end. */
function textOf(probe: Probe): string {
  let all = '';
  mapStrings(probe, (text) => ((all += text), text));
  return all;
}

function unusable(subject: string, why: string): ProbedeckError {
  return new ProbedeckError('invalid-probe', `${subject} ${why}. Type the real value instead.`);
}
