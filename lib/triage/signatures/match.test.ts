import { describe, expect, it } from 'vitest';
import OUTPUTS from '@/fixtures/program-output.json';
import { readLog } from './log';
import { readMessage, SIGNATURES, signatureOf } from './match';
import { callReasonOf } from './signature';

describe('a signature', () => {
  const examples = SIGNATURES.flatMap((signature) => signature.examples.map((example) => ({ signature, example })));

  it('has an example', () => {
    expect(SIGNATURES.filter((signature) => signature.examples.length === 0)).toEqual([]);
  });

  it.each(examples)('is the first to fit $example', ({ signature, example }) => {
    expect(signatureOf(example, signature.in?.[0] ?? 'log')).toBe(signature);
  });
});

describe('the model-labelled output of real programs', () => {
  /** Wording that only one program has. Such a line is quoted as a guess. */
  const UNKNOWN = /item size limit|couldn't find local name|-addr not specified/;
  /** Labels that the table reads otherwise on purpose: a status is judged as a status, and gRPC words a refusal as a timeout. */
  const OTHERWISE = /returned error: (HTTP\S+ )?(401|429|503)|503 Server Error|failed to connect service/;

  const lineOf = ({ place, text }) => (place === 'log' ? readLog(text).lines[0] : readMessage(text, 'probe', []));
  const read = OUTPUTS.filter(({ text }) => !UNKNOWN.test(text) && !OTHERWISE.test(text));

  it.each(read)('of $program means $meaning (case %#)', (output) => {
    const { means = null } = lineOf(output) ?? {};
    const ownTimeout = means === 'timed-out' && output.meaning === 'timeout';
    expect(ownTimeout ? 'timeout' : means && (callReasonOf(means) ?? means)).toBe(output.meaning);
  });

  it('names no other host than the one that was called, and nearly always that one', () => {
    const named = read.filter(({ host }) => host).map((output) => [output.host, lineOf(output).host]);
    expect(named.filter(([host, found]) => found && found !== host)).toEqual([]);
    expect(named.filter(([, found]) => !found).length).toBeLessThanOrEqual(1);
  });
});
