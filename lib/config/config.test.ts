import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { container, object, recordOf, workload } from '@/fixtures/manifests';
import { tempTree } from '@/scripts/temp-tree';
import { Inventory } from '../inventory/inventory';
import { formatPath } from '../model/collections/json';
import { OPERATORS } from '../owners/operator-registry';
import { loadConfig } from './config';

const ENTRY = { group: 'example.com', kind: 'Database', path: 'spec.{probe}Probe', strategy: 'merge' };
const load = (text) => loadConfig(join(tempTree({ file: text }), 'file'), {});
const teach = (fields) => load(JSON.stringify({ operators: [{ ...ENTRY, ...fields }] }));

describe('loadConfig', () => {
  it.each([
    [{}, 'spec.{probe}Probe', 'spec'],
    [
      { strategy: 'template', path: 'spec.pod' },
      'spec.pod.spec.containers[name=app].{probe}Probe',
      'spec.pod.spec.containers[name=app]',
    ],
    [
      { path: 'spec.tiers[name={part}].checks[name={container}].{probe}', workloadPrefix: '{name}-' },
      'spec.tiers[name=hot].checks[name=app].{probe}',
      'spec.tiers[name=hot]',
    ],
  ])('teaches %j as %s, within %s', async (fields, path, within) => {
    const inventory = new Inventory('test', (await teach(fields)).operators);
    inventory.upsert(recordOf(workload('Deployment', 'db-hot', { owner: object('example.com/v2', 'Database', 'db') })));
    const { slot } = inventory.containersOf([...inventory.takeChanged()][0])[0].control.destination;
    expect([slot.path, slot.path.slice(0, slot.given)].map(formatPath)).toEqual([path, within]);
  });

  it("does not take a path that names no container for a sidecar's", async () => {
    const inventory = new Inventory('test', (await teach({})).operators);
    const containers = [container(), container({ name: 'exporter' })];
    inventory.upsert(
      recordOf(workload('Deployment', 'db-main', { containers, owner: object('example.com/v1', 'Database', 'db') })),
    );
    const rows = inventory.containersOf([...inventory.takeChanged()][0]);
    expect(rows.map(({ control }) => control.destination.target.kind)).toEqual(['Database', 'Deployment']);
  });

  it.each([
    [{ group: 'example.com/v1' }, 'operators[0].group: it must be an API group'],
    [{ kind: undefined }, 'operators[0].kind: it is missing'],
    [{ strategy: 'patch' }, '"template"|"replace"|"merge"|"numbers"'],
    [{ path: 'spec.containers[0].{probe}' }, 'has the invalid step "containers[0]"'],
    [{ path: 'spec.{type}' }, 'has {type}, and only'],
    [{ path: 'spec.liveness' }, 'it needs {probe}'],
    [{ path: 'status.{probe}' }, 'must point into the spec'],
    [{ within: 'spec.other' }, 'the start of the path'],
    [{ stratgy: 'merge' }, '"stratgy"'],
  ])('refuses %j', async (fields, words) => {
    await expect(teach(fields)).rejects.toThrow(words);
  });

  it('sets rules, and lays a policy over the default one', async () => {
    const { audit, ensure } = await load(
      'rules: {no-probes: off}\nensure: {startup: {timeoutSeconds: 2}, readiness: false}',
    );
    expect(audit).toEqual({ rules: { 'no-probes': 'off' } });
    expect(ensure).toEqual({
      liveness: null,
      startup: { failureThreshold: 30, periodSeconds: 10, timeoutSeconds: 2 },
      readiness: null,
    });
    expect(await load('rules:\nensure:\n  startup:\n')).toEqual(await load(''));
  });

  it.each([
    ['rules: {no-probe: off}', 'rules: there is no rule no-probe'],
    ['rules: {no-probes: high}', '"critical"|"warning"|"info"|"off"'],
    ['ensure: {liveness: {periodSeconds: 3}}', 'ensure.liveness: it must specify a handler'],
    ['ensure: {liveness: {httpGet: {port: "80"}}}', 'ensure.liveness.httpGet.port: it must contain'],
    ['ensure: {startup: {successThreshold: 2}}', 'ensure.startup.successThreshold: it must be 1'],
    ['ensure: {startup: {period: 2}}', '"period"'],
    ['ensure: {readiness: true}', 'ensure.readiness'],
    ['ensure: {livenes: false}', '"livenes"'],
    ['ensure: {liveness: {exec: {command: [check, --token=abcdef]}}}', 'looks like a credential'],
  ])('refuses %s', async (text, words) => {
    await expect(load(text)).rejects.toThrow(words);
  });

  it('reads a file as Windows saves it, and an empty one', async () => {
    const text =
      '\ufeff---\r\noperators:\r\n- group: example.com\r\n  kind: Database\r\n  path: spec.{probe}Probe\r\n  strategy: merge\r\n---\r\n';
    expect(await load(text)).toEqual(await teach({}));
    expect((await load('# nothing yet\n')).operators).toEqual(OPERATORS);
  });

  it('needs a file that is named, and not the usual one', async () => {
    const folder = tempTree({ 'probedeck/config.yaml': JSON.stringify({ operators: [ENTRY] }) });
    expect((await loadConfig(undefined, { XDG_CONFIG_HOME: folder })).operators[0].kind).toBe('Database');
    expect((await loadConfig(undefined, { XDG_CONFIG_HOME: join(folder, 'none') })).operators).toEqual(OPERATORS);
    await expect(loadConfig(join(folder, 'none'), {})).rejects.toThrow(
      /Cannot read the config file .*: there is no such file/,
    );
    await expect(load('operators: [\n')).rejects.toThrow(/line \d/);
  });
});
