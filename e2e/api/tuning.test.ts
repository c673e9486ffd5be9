import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runCli } from '../cli/fixtures';
import { HTTP_PROBE } from '../support/manifests';
import { eventually, refusal, single, useNamespace, useProbedeck } from './fixtures';
import { lab } from './shared-lab';

const namespace = useNamespace('tuning');
const flags = ['-n', namespace.name];
const measuring = useProbedeck([...flags, '--kubelet-metrics']);
const plain = useProbedeck(flags);

const responding = (name: string, milliseconds: number) =>
  single(name, {
    env: { DELAY_MS: String(milliseconds) },
    livenessProbe: { ...HTTP_PROBE, periodSeconds: 4, timeoutSeconds: 4, failureThreshold: 8 },
  });
const tuningOf = async (probedeck: typeof plain, name: string) =>
  (await probedeck.api(`tuning?q=${name}`)).body.containers[0];
const once = (probedeck: typeof plain, name: string, expected: object) =>
  eventually(async () => {
    const tuning = await tuningOf(probedeck, name);
    expect(tuning).toMatchObject(expected);
    return tuning;
  });

describe.concurrent('tuning', () => {
  it('finds a timeout that is nearly used up, from the metrics and then from the stored history', async () => {
    await namespace.apply(responding('near', 2800));
    const { containerId, recommended } = await once(measuring, 'near', {
      risk: 'tight',
      inTriage: false,
      headroom: { response: { risk: 'tight', limit: 4 } },
    });
    expect(recommended.probes.liveness.timeoutSeconds).toBeGreaterThanOrEqual(6);
    expect((await tuningOf(plain, 'near')).headroom.response.risk).toBe('unknown');

    const stored = ['--data-dir', join(measuring.home, '.local/share/probedeck')];
    const { stdout } = await runCli(['tune', '-o', 'json', '--kubeconfig', lab.kubeconfig(), ...flags, ...stored])
      .ended;
    expect(JSON.parse(stdout).containers).toContainEqual(expect.objectContaining({ containerId, risk: 'tight' }));

    const lowered = await measuring.api('changes', { containerId, probes: { liveness: { timeoutSeconds: 2 } } });
    expect(lowered).toMatchObject(refusal(428, 'confirmation-required'));
    expect(lowered.body.error.risks).toContainEqual({
      code: 'loop',
      message: expect.stringContaining('keep restarting'),
    });
  });

  it('times a start with no metrics, recommends once, and begins again with a new image', async () => {
    const probe = { ...HTTP_PROBE, periodSeconds: 1 };
    await namespace.apply(
      single('late', {
        env: { START_MS: '22000' },
        readinessProbe: probe,
        startupProbe: { ...probe, failureThreshold: 38 },
      }),
    );
    const { containerId, recommended } = await once(plain, 'late', {
      risk: 'tight',
      inTriage: false,
      headroom: { start: { risk: 'tight', limit: 37 } },
    });
    expect(recommended.probes.startup.failureThreshold).toBeGreaterThan(52);

    const batch = await plain.api('batches', { containerIds: [containerId], action: { type: 'tune' } });
    expect(batch.body.items).toMatchObject([
      { summary: expect.stringContaining(`38 → ${recommended.probes.startup.failureThreshold}`) },
    ]);
    await once(plain, 'late', { recommended: null, headroom: { start: { risk: 'fine' } } });

    await namespace.kubectl('set', 'image', 'deployment/late', 'app=lab.invalid/app:2');
    await once(plain, 'late', { risk: 'unknown', evidence: { starts: 0 } });
  });
});
