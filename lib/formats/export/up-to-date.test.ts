import { describe, expect, it } from 'vitest';
import { load, loadAll } from 'js-yaml';
import { sequences } from '../../../e2e/exports/cases';
import { app, asLive, change, deployment, HTTP, resource, undoOf, type Change } from '../../../e2e/exports/changes';
import type { ExportFormat } from '../../model/api/export';
import type { Manifest } from '../../model/kubernetes/manifest';
import { exportSteps } from './registry';
import type { ExportStep } from './step';
import { isContainerGone, upToDate } from './up-to-date';

const moved = change(deployment('web'), { liveness: { httpGet: { path: '/live' } } });
const slower = change(moved, { liveness: { timeoutSeconds: 5 } });
const liveWith = (fields: object) => asLive(deployment('web', { containers: [app({ ...fields })] })) as Manifest;

function textOf(format: ExportFormat, applied: Change, absent: ExportStep[], live: Manifest | null): string {
  return exportSteps(format, upToDate(applied.steps, absent, live) as ExportStep[]).files[0]!.text;
}

const livenessIn = (text: string) => load(text).spec.template.spec.containers[0].livenessProbe;

describe('an export', () => {
  it('has what someone else made of the probe since', () => {
    const live = liveWith({ livenessProbe: { tcpSocket: { port: 1 }, timeoutSeconds: 7, initialDelaySeconds: 2 } });
    const livenessProbe = { tcpSocket: { port: 1 }, timeoutSeconds: 7, initialDelaySeconds: 2 };
    expect(livenessIn(textOf('yaml', slower, [], live))).toEqual(livenessProbe);
    expect(livenessIn(textOf('ytt', slower, [], live))).toEqual({ ...livenessProbe, httpGet: null });
    expect(textOf('waypoint', slower, [], live)).toMatch(/container \{\s+probe \{[^}]*timeout += 7/);
  });

  it('makes reverted changes again on top of the live probe', () => {
    const live = liveWith({ livenessProbe: { ...HTTP, periodSeconds: 3 } });
    expect(livenessIn(textOf('yaml', slower, slower.steps, live))).toEqual({
      httpGet: { path: '/live', port: 'http' },
      periodSeconds: 3,
      timeoutSeconds: 5,
    });
  });

  it('makes no probe with two handlers of a reverted change', () => {
    const live = liveWith({ livenessProbe: { tcpSocket: { port: 1 } } });
    expect(livenessIn(textOf('yaml', moved, moved.steps, live))).toEqual({ httpGet: { path: '/live', port: 'http' } });
  });

  it('goes by the record where the object cannot be read', () => {
    expect(upToDate(slower.steps, [], null)).toEqual(slower.steps);
  });

  it("removes an operator's undone probe whole, and nothing above it", () => {
    const ceph = resource('ceph.rook.io/v1', 'CephCluster', 'ceph', {});
    const undone = undoOf(
      change(ceph, { liveness: { timeoutSeconds: 5 } }, { container: 'mon', live: { liveness: HTTP } }),
    );
    expect(load(textOf('kustomize', undone, [], undone.result as Manifest)).spec).toEqual({
      healthCheck: { livenessProbe: { mon: { probe: null } } },
    });
  });

  it('has the live probes in plain YAML after any edits and undos', () => {
    for (const run of sequences(100)) {
      const exported = loadAll(textOf('yaml', run, [], run.result as Manifest))[0]?.spec.template.spec.containers[0];
      const removed = [...textOf('yaml', run, [], null).matchAll(/^# Remove .*\.(\w+)\.$/gm)].map(([, key]) => [key]);
      const copied = app({ ...exported, ...Object.fromEntries(removed) });
      expect(asLive(deployment(run.source.metadata.name, { containers: [copied] }))).toEqual(run.result);
    }
  });

  it('has Helm values and checks only for the container that was asked for', () => {
    const source = deployment('web', { containers: [app(), app({ name: 'proxy' })] });
    const edit = { readiness: { timeoutSeconds: 5 } };
    const [main, proxy] = change(change(source, edit), edit, { container: 'proxy' }).steps;
    const steps = [{ ...main!, background: true }, proxy!];
    for (const format of ['helm', 'backend-config', 'health-check-policy'] as const) {
      expect(exportSteps(format, steps)).toEqual(exportSteps(format, [proxy!]));
    }
    expect(exportSteps('kustomize', steps).files[0]!.text.match(/timeoutSeconds: 5/g)).toHaveLength(2);
  });

  it('knows a container that is gone', () => {
    expect([{ name: 'renamed' }, {}].map((now) => isContainerGone(moved.steps[0]!, liveWith(now)))).toEqual([
      true,
      false,
    ]);
  });
});
