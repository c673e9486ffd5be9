import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { containerOf, NOW } from '@/fixtures/scenes';
import { assess } from './assess';

const FILE = new URL('../../../shared/data/incidents.json', import.meta.url);
const HOUR = 3600;

/** A report gives no dates, so its trouble is taken to have lasted an hour. No exit code or timing is made up. */
function sceneOf({ container, status: { restartCount, lastState }, events }) {
  const says = (pattern) => events.some(({ reason, message }) => pattern.test(`${reason} ${message}`));
  const probes = ['startup', 'liveness', 'readiness'].map((type) => [
    `${type}Probe`,
    says(new RegExp(`${type} probe`, 'i')) ? {} : undefined,
  ]);
  const loops = Boolean(restartCount || lastState) || says(/^BackOff/);
  const { exitCode, reason, ranSeconds } = lastState ?? {};
  const pod = {
    created: HOUR,
    started: loops ? null : HOUR,
    starting: says(/Startup probe failed/),
    ready: !loops && !says(/(Startup|Readiness) probe failed/),
    restarts: restartCount ?? Number(loops),
    ended: exitCode === undefined ? undefined : { at: 10, lived: ranSeconds, exitCode, reason },
    events: events.map((event) => ({ ...event, first: HOUR - 10, last: 10 })),
  };
  return { app: { ...Object.fromEntries(probes), ...container }, pods: [pod] };
}

function judged(skip) {
  if (!existsSync(FILE)) {
    const note = 'Skipped: ../shared/data/incidents.json is not beside this repository.';
    console.warn(note);
    skip(note);
  }
  return JSON.parse(readFileSync(FILE, 'utf8')).map((report) => {
    const { cause, confidence, alternatives } = assess(containerOf(sceneOf(report)), { now: NOW })?.verdict ?? {};
    return { id: report.id, decidable: report.decidable, label: report.cause, cause, confidence, alternatives };
  });
}

describe('triage of model-labelled public incidents', () => {
  it('puts the labelled cause first for at least 7 of the 8 decidable reports', ({ skip }) => {
    const decidable = judged(skip).filter((report) => report.decidable);
    const missed = decidable.filter(({ label, cause }) => cause !== label);
    expect(decidable).toHaveLength(8);
    expect(missed.length, JSON.stringify(missed, null, 1)).toBeLessThanOrEqual(1);
  });

  it('confirms no wrong cause', ({ skip }) => {
    expect(
      judged(skip).filter(({ label, cause, confidence }) => confidence === 'confirmed' && cause !== label),
    ).toEqual([]);
  });
});
