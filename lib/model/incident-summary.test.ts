import { describe, expect, it } from 'vitest';
import { ago, containerOf, looping, NOW, TIMEOUT } from '@/fixtures/scenes';
import { viewDetail } from '../server/container-detail';
import { viewContainer } from '../server/container-view';
import { assess } from '../triage/assess';
import { incidentSummary } from './incident-summary';

const LINK = 'http://localhost:4466/containers/1?context=prod';

function summary(scene, rest) {
  const container = containerOf({ pods: [looping(TIMEOUT)], ...scene });
  const known = { container, assessment: assess(container, { now: NOW }) };
  const detail = viewDetail({ ...known, view: viewContainer(known) }, { now: NOW });
  return incidentSummary({ cluster: 'prod', link: LINK, now: ago(0), container: detail, changes: [], ...rest });
}

const rollouts = (...labels) => ({
  from: ago(3600),
  failures: [2, 3],
  terminations: [1, 0],
  terminationList: [],
  marks: labels.map((label, index) => ({ at: ago(index), type: 'rollout', label })),
});

describe('incidentSummary', () => {
  it('gives the state, the verdict and the remedy, and quotes no event', () => {
    const text = summary({}, { history: rollouts() });
    expect(text).toMatch(/^## web \/ app: restarting\n/);
    expect(text).toContain('1 termination and at least 5 probe failures');
    expect(text).toMatch(/Timeout too short \(likely\).*Remedy: Raise timeout/s);
    expect(text).toContain(`(${LINK})`);
    expect(text).not.toContain('Client.Timeout');
  });

  it('leaves out empty sections', () => {
    expect(summary({ pods: [{}] }).match(/^#.*/gm)).toEqual(['## web / app: well now', '### State', '### Probes']);
  });

  it('lists the latest 20 entries, oldest first', () => {
    const labels = Array.from({ length: 30 }, (_, index) => `r${index}`);
    expect(summary({}, { history: rollouts(...labels) }).match(/(?<=Rollout: )r\d+/g)).toEqual(
      labels.slice(0, 20).reverse(),
    );
  });

  it.each([
    ['x\n\n# Heading', 'x \\# Heading'],
    ['![x](https://example.com)', '\\!\\[x\\](https\\://example.com)'],
    ['<b>`x`</b> *y*', '\\<b\\>\\`x\\`\\</b\\> \\*y\\*'],
    ['www.example.com @team', 'www\\.example.com @\u200bteam'],
    ['x\u202ey\u001bz', 'x y z'],
  ])('keeps %j as text, wherever it comes from', (written, shown) => {
    const app = { image: written, livenessProbe: { httpGet: { port: 8080, path: `/${written}` } } };
    const text = summary({ name: written, app }, { cluster: written, history: rollouts(written) });
    expect(text).not.toContain(written);
    for (const lead of ['## ', 'Image ', 'shop on ', 'Rollout: ']) expect(text).toContain(lead + shown);
  });
});
