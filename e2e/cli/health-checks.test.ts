import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkResource, groupResource, healing } from '../../fixtures/health-checks';
import { tempTree } from '../../scripts/temp-tree';
import { onTestFinished } from '../../scripts/test-cleanup';
import { Probedeck } from '../support/probedeck';
import { runCli } from './fixtures';

const CHECK = checkResource(
  'timeout_sec = 40\n  check_interval_sec = 30\n  http_health_check {\n    request_path = "/up?token=hunter2"\n    port = var.port\n  }',
);
const GROUP = groupResource(healing(30));
const VARIABLES = 'variable "health_check_config" {\n  default = null\n}\n';
const FILES = { 'infra/check.tf': CHECK, 'infra/group.tf': GROUP, 'infra/variables.tf': VARIABLES };

const audit = (flags: string[], files: object = FILES) => runCli(['audit', '-f', 'infra', ...flags], { files }).ended;

describe('Google health checks', () => {
  it('are audited in every output, with file and line', async () => {
    const runs = await Promise.all(['table', 'json', 'sarif', 'junit'].map((output) => audit(['-o', output])));
    expect(runs.map(({ status, stderr }) => [status, stderr])).toEqual(Array(4).fill([1, '']));
    const [table = '', json = '', sarif = '', junit = ''] = runs.map(({ stdout }) => stdout);
    expect(table + json + sarif + junit).not.toContain('hunter2');

    expect(table).toMatch(/critical +gce-timeout-above-interval +\S+ +infra\/check.tf:3 /);
    expect(table).toContain('1 health check audited: 1 critical and 1 warning.');
    expect(JSON.parse(json)).toMatchObject({
      containers: [],
      healthChecks: [{ type: 'HTTP', timeoutSec: 40, unhealthyThreshold: 2, initialDelaySec: 30, port: 'var.port' }],
      findings: [
        { rule: 'gce-timeout-above-interval', containerId: null },
        { rule: 'gce-short-initial-delay', location: { file: 'infra/group.tf', line: 5 } },
      ],
    });
    const [{ results, tool }] = JSON.parse(sarif).runs;
    expect(tool.driver.rules[results[1].ruleIndex].id).toBe('gce-short-initial-delay');
    expect(results[1].locations[0].physicalLocation.region).toEqual({ startLine: 5 });
    expect(junit).toContain('name="gce-timeout-above-interval" file="infra/check.tf" line="3"><failure');
  });

  it("follow the config file's rules", async () => {
    const config = 'rules:\n  gce-timeout-above-interval: "off"\n  gce-short-initial-delay: info\n';
    const { status, stdout } = await audit(['--config', 'rules.yaml'], { ...FILES, 'rules.yaml': config });
    expect([status, stdout]).toEqual([0, expect.stringContaining('1 info. 1 silenced.')]);
  });

  it('are said not to be set by a file of variables', async () => {
    const { status, stderr } = await audit([], { 'infra/variables.tf': VARIABLES });
    expect([status, stderr]).toEqual([0, expect.stringContaining('infra/variables.tf only declares variables')]);
  });

  it('are edited, recorded and undone, across two files', async () => {
    const folder = join(tempTree(FILES), 'infra');
    const texts = () => ['check.tf', 'group.tf'].map((name) => readFileSync(join(folder, name), 'utf8'));
    const probedeck = await Probedeck.start(['-f', folder]);
    onTestFinished(() => probedeck.stop());
    const [{ id, revision }] = (await probedeck.api('health-checks')).body.healthChecks;
    const submit = async (settings, rest = {}) =>
      (await probedeck.api(`health-checks/${id}/changes`, { settings, ...rest })).body;
    const settings = { timeoutSec: null, initialDelaySec: 300 };

    expect((await submit(settings, { dryRun: true })).findings).toMatchObject({ added: [], cleared: [{}, {}] });
    expect((await submit({ unhealthyThreshold: 11 })).error.code).toBe('invalid-probe');
    expect((await submit({ requestPath: '/ready?token=[masked]' })).error.code).toBe('invalid-probe');
    expect((await submit({ initialDelaySec: 30 })).error.code).toBe('no-change');
    expect((await submit({ port: 80 })).error).toMatchObject({ code: 'locked', snippet: 'port = 80\n' });
    chmodSync(join(folder, 'group.tf'), 0o444);
    expect((await submit(settings)).error.code).toBe('forbidden');
    chmodSync(join(folder, 'group.tf'), 0o644);
    expect(texts()).toEqual([CHECK, GROUP]);

    const once = { baseRevision: revision, idempotencyKey: 'once' };
    const change = await submit(settings, once);
    expect(change).toMatchObject({ state: 'settled', summary: 'Timeout 40 s → default, initial delay 30 s → 5 min' });
    expect(texts()).toEqual([CHECK.replace('  timeout_sec = 40\n', ''), groupResource(healing(300))]);
    expect((await submit(settings, once)).id).toBe(change.id);
    expect((await submit({ timeoutSec: 3 }, { baseRevision: revision })).error.code).toBe('conflict');
    expect((await probedeck.api(`changes?healthCheckId=${id}`)).body.changes).toMatchObject([{ id: change.id }]);
    expect((await probedeck.api(`changes/${change.id}/export`)).status).toBe(400);

    writeFileSync(join(folder, 'group.tf'), groupResource(healing(2000)));
    expect((await probedeck.api(`changes/${change.id}/undo`, {})).body.error.code).toBe('conflict');
    writeFileSync(join(folder, 'group.tf'), groupResource(healing(300)));
    expect((await probedeck.api(`changes/${change.id}/undo`, {})).body).toMatchObject({ state: 'undone' });
    expect(texts()).toEqual([CHECK, GROUP]);
  });
});
