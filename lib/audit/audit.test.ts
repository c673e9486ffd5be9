import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { anyContainer, containersWith, service, timeToStart, withEdits } from '@/fixtures/audits';
import { pod } from '@/fixtures/manifests';
import { containersIn } from '@/fixtures/scenes';
import { checkedEdits } from '../changes/actions/probes/draft';
import { unmaskProbe } from '../model/masking/unmasking';
import { changeRequestSchema } from '../model/api/requests';
import { auditContainer } from './audit';
import { NOTHING_OBSERVED } from './observed';

const audit = (container, rules = {}) => auditContainer(container, NOTHING_OBSERVED, { rules });
const silences = (setting) =>
  containersWith({}, { others: [{ name: 'helper' }], ...setting }).map((container) => audit(container)[0].silenced);

describe('silencing', () => {
  it.each(['annotations', 'podAnnotations'])('takes a reason from the %s', (place) => {
    expect(silences({ [place]: { 'probedeck.io/silence.no-probes': 'Fine' } })).toEqual(['Fine', 'Fine']);
    expect(silences({ [place]: { 'probedeck.io/silence.no-probes.helper': 'Fine' } })).toEqual([null, 'Fine']);
    expect(silences({ [place]: { 'probedeck.io/silence.no-probes': ' ' } })).toEqual([null, null]);
  });

  it("reads a bare pod's annotations, and masks the reason", () => {
    const annotations = { 'probedeck.io/silence.no-probes': 'password=hunter22' };
    const [container] = containersIn([pod('lone', { containers: [{ name: 'app' }], metadata: { annotations } })]);
    expect(audit(container)[0].silenced).toBe('password=[masked]');
  });

  it('keeps the findings of a rule that is off', () => {
    expect(audit(containersWith({})[0], { 'no-probes': 'off' })).toMatchObject([
      { rule: 'no-probes', severity: 'info', silenced: 'Turned off in the config file.' },
    ]);
  });

  it('offers no fix for one finding that would fix a silenced one', () => {
    const app = { livenessProbe: { httpGet: { port: 8080 }, periodSeconds: 6 }, resources: {} };
    const fixOf = (rules) => audit(containersWith(app)[0], rules).find(({ rule }) => rule === 'tight-timeout').fix;
    expect([fixOf({}), fixOf({ 'short-stall-kills': 'off' })]).toEqual([expect.anything(), null]);
  });

  it('does not let a lesser finding hide one that was made more severe', () => {
    expect(audit(containersWith({})[0], { 'no-liveness': 'critical' })).toMatchObject([
      { rule: 'no-liveness', severity: 'critical' },
      { rule: 'no-probes' },
    ]);
  });
});

it.each([
  { periodSeconds: 60, failureThreshold: 10, initialDelaySeconds: 120 },
  { periodSeconds: 600, failureThreshold: 1 },
])('never tells a liveness probe with %j to wait longer still', (timing) => {
  const probe = { httpGet: { port: 8080 }, timeoutSeconds: 5, ...timing };
  const [container] = containersWith({ livenessProbe: probe, readinessProbe: probe }, { around: [service()] });
  expect(audit(container)).toContainEqual(expect.objectContaining({ rule: 'lax-probe' }));
  expect(audit(container).filter(({ fix }) => fix)).toEqual([]);
});

it('gives only fixes that can be posted, that clear their finding, and that take no time from a start', () => {
  const fixed = new Set();
  const property = fc.property(anyContainer, (container) => {
    const { probes } = container.spec;
    const findings = audit(container);
    expect(JSON.stringify(findings)).not.toMatch(/hunter22|NaN|undefined/);
    for (const { rule, fix } of findings.filter((finding) => finding.fix)) {
      fixed.add(rule);
      changeRequestSchema.parse({ containerId: container.id, probes: fix.probes });
      for (const probe of Object.values(checkedEdits(container.control.destination, probes, fix.probes)))
        unmaskProbe(probe, probes);
      const edited = withEdits(container, fix.probes);
      expect(audit(edited).map((finding) => finding.rule)).not.toContain(rule);
      expect(edited.spec.probes.liveness === null).toBe(probes.liveness === null);
      for (const mode of ['refusal', 'hang'])
        expect(timeToStart(edited, mode)).toBeGreaterThanOrEqual(timeToStart(container, mode));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 250 });
  expect(fixed.size).toBeGreaterThanOrEqual(13);
});
