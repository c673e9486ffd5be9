import { describe, expect, it } from 'vitest';
import { storedChange } from '@/fixtures/changes';
import { container, HTTP_PROBE, object, pod, workload } from '@/fixtures/manifests';
import { ago, containersIn, NOW } from '@/fixtures/scenes';
import { patchFields } from '../../../owners/field-patch';
import { draftEdit, draftUndo } from './draft';
import { outcomeOf } from '../../following/outcome';

const ceph = { ...object('ceph.rook.io/v1', 'CephCluster', 'store'), spec: {} };
const alertmanager = { ...object('monitoring.coreos.com/v1', 'Alertmanager', 'main'), spec: {} };

function carryOut(intent, manifest) {
  const draft = intent({ ref: { kind: manifest.kind, name: 'it' }, manifest });
  const { edits, result } = patchFields(manifest, draft.writes);
  return { result, step: { edits, before: draft.before, after: draft.afterIn(result) } };
}

function edit(owner, live, probes) {
  const [row] = containersIn([workload('Deployment', 'made', { owner, containers: [container(live)] })]);
  return carryOut(draftEdit(row, row.control.destination, { probes }), owner);
}

describe("an edit of an operator's resource", () => {
  it('makes a value last that was set on the workload by hand', () => {
    const { result } = edit(
      ceph,
      { name: 'mon', livenessProbe: { ...HTTP_PROBE, timeoutSeconds: 15 } },
      { liveness: { timeoutSeconds: 15 } },
    );
    expect(result.spec.healthCheck.livenessProbe.mon).toEqual({ probe: { timeoutSeconds: 15 } });
  });

  it("turns a probe on again with the operator's own values", () => {
    const off = { ...ceph, spec: { healthCheck: { startupProbe: { osd: { disabled: true } } } } };
    expect(edit(off, { name: 'osd' }, { startup: {} })).toMatchObject({
      step: { edits: [{ before: true, after: null }], after: { startup: {} } },
    });
  });

  it("resolves a placeholder against the workload that was shown, and not the resource's newer probe", () => {
    const sending = (...httpHeaders) => ({ httpGet: { port: 80, httpHeaders } });
    const signed = { name: 'Authorization', value: 'Bearer abc' };
    const livenessProbe = sending({ name: 'X-Api-Key', value: 'def' }, signed);
    const { step } = edit(
      { ...alertmanager, spec: { containers: [{ name: 'alertmanager', livenessProbe }] } },
      { name: 'alertmanager', livenessProbe: sending(signed) },
      { liveness: sending({ ...signed, value: '[masked:liveness-1]' }) },
    );
    expect(step.after.liveness).toEqual(sending(signed));
  });

  it('never leaves timing without a handler where the operator has none', () => {
    const live = { name: 'alertmanager', startupProbe: HTTP_PROBE };
    const timing = { startup: { timeoutSeconds: 5 } };
    expect(edit(alertmanager, live, timing).result.spec.containers[0].startupProbe).toEqual({
      ...HTTP_PROBE,
      timeoutSeconds: 5,
    });

    const added = edit(alertmanager, { name: 'alertmanager' }, { startup: HTTP_PROBE });
    expect(carryOut(draftUndo(added.step), added.result).result.spec).toEqual({});
    expect(() => carryOut(draftUndo(added.step), edit(added.result, live, timing).result)).toThrow(
      'edited after this change',
    );
  });
});

describe('its outcome', () => {
  const probe = (timeoutSeconds, id = 'a') => timeoutSeconds && { exec: { command: ['ping', id] }, timeoutSeconds };
  function stateOf(timeouts, { from, to, written = to, age = 10 }) {
    const containers = containersIn(
      timeouts.flatMap((timeout, id) => {
        const mons = [container({ name: 'mon', livenessProbe: probe(timeout, String(id)) })];
        const made = workload('StatefulSet', `mon-${id}`, { owner: ceph, containers: mons });
        const status = {
          containerStatuses: [{ name: 'mon', ready: true, state: { running: { startedAt: ago(age) } } }],
        };
        return [
          made,
          pod(`mon-${id}-0`, { owner: made, containers: mons, status, metadata: { creationTimestamp: ago(age) } }),
        ];
      }),
    );
    const [step] = storedChange({
      operator: 'Rook',
      edits: [{ after: written }],
      before: { liveness: probe(from) },
      after: { liveness: probe(to) },
    }).steps;
    return outcomeOf(step, {
      containers,
      contextOf: () => ({ now: NOW }),
      seesEvents: true,
      appliedAt: NOW - age * 1000,
    }).state;
  }

  it.each([
    ['every daemon has it', [8, 8], { from: 5, to: 8 }, 'watching'],
    ['one is yet to get it', [8, 5], { from: 5, to: 8, age: 600 }, 'rolling-out'],
    ['it has stopped half way', [8, 5], { from: 5, to: 8, age: 1000 }, 'stalled'],
    ['it has not begun', [5, 5], { from: 5, to: 8, age: 130 }, 'stalled'],
    ['each daemon has its own command back', [5, 5], { from: null, to: 5, written: null }, 'watching'],
    [
      "an undo brings the operator's default, not the old value",
      [5, 5],
      { from: 20, to: 15, written: null },
      'watching',
    ],
  ])('when %s', (_, timeouts, step, state) => {
    expect(stateOf(timeouts, step)).toBe(state);
  });
});
