import { expect, it } from 'vitest';
import { HTTP_PROBE } from '@/fixtures/manifests';
import { containerOf, DAY, looping, NOW, TIMEOUT } from '@/fixtures/scenes';
import { pastOf } from '@/fixtures/triage';
import { Auditor } from './auditor';
import { loadConfig } from '../../config/config';

const config = await loadConfig(undefined, { XDG_CONFIG_HOME: '/nonexistent' });
const SIX_KILLS = looping(TIMEOUT, { since: 330 });
const [FAILING, KILLING] = SIX_KILLS.events;
const withKilling = (fields) => ({ ...SIX_KILLS, events: [FAILING, { ...KILLING, ...fields }] });
const recorded = (podUid, ...ages) => ages.map((age) => ({ podUid, at: NOW - age * 1000 }));

it.each([
  ['events', [SIX_KILLS], [], '6 times'],
  ['the events of each pod', [SIX_KILLS, SIX_KILLS], [], '12 times'],
  ['events and history that agree', [SIX_KILLS], recorded('uid-web-0', 10, 65, 120), '6 times'],
  ['history, where events were held back', [withKilling({ count: 2 })], recorded('uid-web-0', 65, 120, 175), '4 times'],
  ['the history of no pod that is gone', [withKilling({ count: 2 })], recorded('uid-gone', 65, 120, 175), '2 times'],
  ['an event that began over a day ago', [withKilling({ first: 2 * DAY })], [], 'once'],
])('counts liveness kills from %s', (_, pods, kills, times) => {
  const container = containerOf({ app: { livenessProbe: { ...HTTP_PROBE, failureThreshold: 1 } }, pods });
  const past = { ...pastOf({}), livenessKills: () => kills };
  const findings = new Auditor(config, { contextOf: () => ({ now: NOW, past }) }, { tuningOf: () => null }).findingsOf({
    container,
    assessment: null,
  });
  expect(findings.find(({ rule }) => rule === 'one-failure-kills').evidence).toBe(
    `The liveness probe killed the container at least ${times} in the last day, most recently 10 s ago.`,
  );
});
