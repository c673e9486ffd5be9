import { secretsIn } from '../../../model/masking/masking';
import type { Probe } from '../../../model/probe/probe';
import { findFaulty, nameFaulty } from '../../calls';
import type { Rule } from '../../rule';

// Masking hides whatever might be a secret. A finding needs more than that.
const CREDENTIAL_HEADER = /authorization|token|secret|password|api-?key/i;
const VARIABLE_OR_FILE = /\$[({A-Za-z_]|\{\{|^[.~]{0,2}\/|\.(pem|key|crt)$/;

function placeOf({ httpGet, exec }: Probe): string | null {
  const holdsOne = (part: Probe): boolean => secretsIn(part).some((secret) => !VARIABLE_OR_FILE.test(secret));
  const header = httpGet?.httpHeaders?.find(
    ({ name, value }) => CREDENTIAL_HEADER.test(name) && value !== '' && !VARIABLE_OR_FILE.test(value),
  );
  if (header) return /^[\w-]{1,60}$/.test(header.name) ? `${header.name} header` : 'headers';
  if (httpGet?.path?.includes('?') && holdsOne({ httpGet: { path: httpGet.path } })) return 'path';
  return exec && holdsOne({ exec }) ? 'command' : null;
}

export const secretInProbe: Rule = {
  id: 'secret-in-probe',
  title: 'Probe contains a credential',
  severity: 'warning',
  description:
    'A header, a query or a command has what looks like a literal password or token. The finding never shows it.',
  advice:
    'Use an endpoint that needs no login, or a command that reads the value from a Secret. Then replace the credential.',
  hazards: [19],
  check({ probes }) {
    const faulty = findFaulty(probes, placeOf);
    if (!faulty) return null;
    return {
      probe: faulty.type,
      message: `${nameFaulty(faulty)} has a credential in its ${faulty.found}, where anyone who can read pods can see it.`,
    };
  },
};
