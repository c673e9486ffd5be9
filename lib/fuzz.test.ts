import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { anyTextOf, auditCommand, FUZZ, readEvent, readMetrics, WORDS } from '@/fixtures/hostile-text';
import { FAILURE_LABELS } from './model/probe/failure';
import { truncate } from './model/text/format';
import { maskProbes, maskText } from './model/masking/masking';
import { unmaskProbe } from './model/masking/unmasking';
import { findSecrets } from './model/masking/secrets';
import { CPU_SERIES, PROBE_SERIES } from './sources/metrics/series';
import { readLog } from './triage/signatures/log';

const holds = (arbitrary, check, options = {}) => fc.assert(fc.property(arbitrary, check), { ...FUZZ, ...options });

describe('whatever the text', () => {
  it("a probe's failure has a kind, and a status only if that is one", () => {
    const lead = fc.constantFrom('', 'HTTP probe failed with statuscode: ');
    holds(fc.tuple(lead, anyTextOf(WORDS.event)), (parts) => {
      const { signal } = readEvent(`Liveness probe failed: ${parts.join('')}`);
      expect(signal).toMatchObject({ type: 'failure', probe: 'liveness', result: 'failed' });
      expect(FAILURE_LABELS).toHaveProperty([signal.kind]);
      expect(String(signal.status ?? 200)).toMatch(/^\d{1,3}$/);
    });
  });

  it('a cut leaves no half of a character', () => {
    holds(fc.tuple(fc.string({ unit: 'binary' }), fc.integer({ min: 1, max: 12 })), ([text, length]) => {
      expect(truncate(text, length)).not.toMatch(/\p{Cs}/u);
      expect(truncate(text, length).length).toBeLessThanOrEqual(length);
    });
  });

  it('secrets are found in order and apart, and one on a line of its own is always struck', () => {
    holds(fc.tuple(anyTextOf(WORDS.secret), anyTextOf(WORDS.secret)), ([before, after]) => {
      const text = `${before}\nDB_PASSWORD=hunter22\n${after}known-value${before}`;
      const edges = [-1, ...findSecrets(text, ['known-value']).flat(), text.length + 1];
      expect(edges).toEqual([...new Set(edges)].sort((a, b) => a - b));
      expect(maskText(text, ['known-value'])).not.toMatch(/hunter22|known-value/);
    });
  });

  it('a masked command comes back as it was', () => {
    holds(anyTextOf(WORDS.secret), (text) => {
      const probes = { liveness: { exec: { command: text.split('\t') } } };
      expect(unmaskProbe(maskProbes(probes).liveness, probes)).toEqual(probes.liveness);
    });
  });

  it('a log names only ports that there can be, and hides no line after it', () => {
    holds(
      anyTextOf(WORDS.log),
      (text) => {
        const { listeners } = readLog(`listening on port ${text}\nlistening on 127.0.0.1:4321`);
        expect(listeners).toContainEqual({ port: 4321, on: 'loopback' });
        expect(listeners.filter(({ port }) => !(port >= 1 && port <= 65535))).toEqual([]);
      },
      { examples: [['00']] },
    );
  });

  it("the audit's findings on a command are short, and hold no number that is none", () => {
    const examples = [`timeout ${'9'.repeat(400)} check`, `sleep ${'9'.repeat(400)}`, 'a '.repeat(5000)].map((text) => [
      `sh\t-c\t${text}`,
    ]);
    holds(
      anyTextOf(WORDS.command),
      (text) => {
        for (const { message, fix } of auditCommand(text)) {
          expect(message.length).toBeLessThan(600);
          expect(`${message} ${fix?.label}`).not.toMatch(/NaN|Infinity|∞/);
        }
      },
      { examples, numRuns: 150 },
    );
  });

  it('metrics are finite, and never negative', async () => {
    const number = fc.constantFrom('0', '1', '-1', '1e308', '1e-320', '+Inf', 'NaN', '0x10', 'junk');
    const series = [...Object.values(PROBE_SERIES), ...Object.values(CPU_SERIES)];
    const labels = 'namespace="shop",pod="web",container="app",probe_type="Liveness",result="successful"';
    const run = (id) =>
      fc
        .tuple(
          ...series.map((name) =>
            fc.tuple(number, number).map(([le, value]) => `${name}{${labels},id="${id}",le="${le}"} ${value}`),
          ),
        )
        .map((lines) => lines.join('\n'));
    await fc.assert(
      fc.asyncProperty(run('a'), anyTextOf(WORDS.metrics), run('b'), async (...parts) => {
        for (const { probes, throttledShare } of (await readMetrics(parts.join('\n'))).values()) {
          const { passed, failed, latency } = probes.liveness ?? {};
          for (const value of [throttledShare, passed, failed, latency?.meanSeconds, latency?.p99Seconds])
            expect(value ?? 0).toSatisfy((known) => Number.isFinite(known) && known >= 0);
        }
      }),
      {
        ...FUZZ,
        examples: [
          [0, 1]
            .map((id) =>
              Object.values(CPU_SERIES)
                .map((name) => `${name}{${labels},id="${id}"} 1e308`)
                .join('\n'),
            )
            .concat(''),
        ],
      },
    );
  });
});
