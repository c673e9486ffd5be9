import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { storedChange } from '@/fixtures/changes';
import { ago, containerOf, looping, NOW, TIMEOUT } from '@/fixtures/scenes';
import { viewChange } from '../../changes/change-view';
import { viewDetail } from '../../engine/views/container-detail';
import { viewContainer } from '../../engine/views/container-view';
import { assess } from '../../triage/assess';
import { sumOf } from '../text/format';
import { incidentSummary } from './incident-summary';
import { WHOLE_VIEW } from './people';

const LINK = 'http://localhost:4466/containers/1?context=prod';

function summary(scene, { verdict, ...rest } = {}) {
  const container = containerOf({ pods: [looping(TIMEOUT)], ...scene });
  const known = { container, assessment: assess(container, { now: NOW }) };
  const detail = viewDetail({ ...known, view: viewContainer(known) }, { now: NOW });
  return incidentSummary({
    cluster: 'prod',
    link: LINK,
    now: ago(0),
    container: { ...detail, verdict: detail.verdict && { ...detail.verdict, ...verdict } },
    history: rollouts(),
    changes: [],
    ...rest,
  });
}

const rollouts = (...labels) => ({
  from: ago(3600),
  failures: [2, 3],
  terminations: [1, 0],
  terminationList: [],
  earlierTerminations: null,
  gaps: [],
  marks: labels.map((label, index) => ({ at: ago(index), type: 'rollout', label })),
});

const changeAt = (age, state = 'cured') =>
  viewChange('test', WHOLE_VIEW, storedChange({}, { createdAt: NOW - age * 1000, state }));
const killedAt = (age) => ({
  at: ago(age),
  pod: 'web-0',
  lifetimeSeconds: 25,
  exitCode: 143,
  ending: { by: 'liveness', certain: true },
});
const timelineOf = (text) => text.split('### Timeline')[1].match(/(?<=^- 2026-01-15 ).*/gm);

describe('incidentSummary', () => {
  it('gives the state, the verdict and the remedy, and quotes no event', () => {
    const text = summary({}, { history: rollouts() });
    expect(text).toMatch(/^## web \/ app: restarting\n/);
    expect(text).toContain('UTC: 1 termination and at least 5 probe failures');
    expect(text).toMatch(/Timeout too short \(likely\).*Remedy: Raise timeout/s);
    expect(text).toContain(`(${LINK})`);
    expect(text).not.toContain('Client.Timeout');
  });

  it('leaves out empty sections', () => {
    expect(summary({ pods: [{}] }).match(/^#.*/gm)).toEqual(['## web / app: healthy now', '### State', '### Probes']);
  });

  it('lists every rollout, oldest first', () => {
    const labels = Array.from({ length: 30 }, (_, index) => `r${index}`);
    expect(summary({}, { history: rollouts(...labels) }).match(/(?<=Rollout: )r\d+/g)).toEqual(labels.toReversed());
  });

  it('shows that a loop began before a change, however long it went on after it', () => {
    const history = {
      ...rollouts(),
      terminationList: Array.from({ length: 50 }, (_, index) => killedAt(30 * index)),
      earlierTerminations: { count: 7, from: ago(3000), to: ago(1500) },
    };
    expect(timelineOf(summary({}, { history, changes: [changeAt(1800, 'not-cured')] }))).toEqual([
      '11:10:00: 7 terminations from this time to 2026-01-15 11:35:00, not listed one by one.',
      '11:30:00: Change by ada: Liveness timeout 1 s → 5 s. Verdict before the change: Timeout too short. Not cured.',
      '11:35:30: web-0 killed by the liveness probe after 25 s (exit 143).',
      '11:36:00: 48 more terminations up to 2026-01-15 11:59:30: 48 killed by the liveness probe.',
      '12:00:00: web-0 killed by the liveness probe after 25 s (exit 143).',
    ]);
  });

  it('accounts for every termination, on the right side of a change', () => {
    const countIn = (lines) => sumOf(lines.map((line) => Number(/(\d+) more terminations/.exec(line)?.[1] ?? 1)));
    const age = fc.integer({ min: 0, max: 1000 });
    fc.assert(
      fc.property(fc.array(age, { maxLength: 50, size: 'max' }), age, (ages, changed) => {
        const history = { ...rollouts(), terminationList: ages.map(killedAt) };
        const lines = timelineOf(summary({}, { history, changes: [changeAt(changed + 0.5)] }));
        const index = lines.findIndex((line) => line.includes('Change by'));
        const before = ages.filter((each) => each > changed).length;
        expect([countIn(lines.slice(0, index)), countIn(lines.slice(index + 1))]).toEqual([
          before,
          ages.length - before,
        ]);
        expect(lines.length).toBeLessThanOrEqual(7);
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  it('says which times it knows nothing of, and has the changes that are not on the page', () => {
    const marks = [{ at: ago(60), type: 'change', label: 'Other' }];
    const history = { ...rollouts(), marks, gaps: [{ from: ago(1200), to: ago(600) }] };
    const text = summary({}, { history, changes: [changeAt(7200)] });
    expect(text).toContain('at least 1 termination and at least 5 probe failures');
    expect(timelineOf(text).slice(1)).toEqual([
      '11:00:00: Terminations and rollouts before this time are not listed.',
      '11:40:00: Probedeck was not watching until 2026-01-15 11:50:00, so terminations may be missing.',
      '11:59:00: Change: Other.',
    ]);
    expect(summary({}, { history: { ...history, terminations: [0] } })).toContain('UTC: no termination seen and');
  });

  it('still gives the cause after a cure', () => {
    expect(summary({ pods: [{}] }, { changes: [changeAt(600)] })).toContain(
      '### Last verdict\n\n- Timeout too short, at the time of the change at 2026-01-15 11:50:00 UTC',
    );
  });

  it('names other causes by their labels', () => {
    expect(summary({}, { verdict: { alternatives: ['slow-start', 'oom'] } })).toContain(
      'Also possible: Slow start and Out of memory.',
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
