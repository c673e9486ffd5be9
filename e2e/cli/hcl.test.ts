import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { hclFixture } from '../../fixtures/hcl';
import { tempTree } from '../../scripts/temp-tree';
import { onTestFinished } from '../../scripts/test-cleanup';
import { Probedeck } from '../support/probedeck';
import { runCli } from './fixtures';

const ORDERS = hclFixture('main.tf');
const BASKET = hclFixture('waypoint.hcl');
const TOP_LEVEL = 'app "old" {\n  deploy {\n    use "kubernetes" {\n      probe { timeout = 9 }\n    }\n  }\n}\n';

describe('HCL files', () => {
  it('are audited with their files and lines, and nothing is made of an expression', async () => {
    const files = {
      'infra/main.tf': ORDERS,
      'infra/prod.tfvars': 'port = 50051\n',
      'infra/.terraform/modules/broken.tf': 'resource {',
      'infra/basket/waypoint.hcl': BASKET.replace('initial_delay', 'initial_delay_seconds'),
      'infra/old/waypoint.hcl': TOP_LEVEL,
    };
    const { stdout, stderr, status } = await runCli(['audit', '-f', 'infra'], { files }).ended;
    expect(stdout).toMatch(/^critical +waypoint-invalid-key .* infra\/basket\/waypoint\.hcl:13 .*initial_delay\b/m);
    expect(stdout).toMatch(/^warning +waypoint-ignored-probe .* infra\/old\/waypoint\.hcl:4 /m);
    expect(stdout.match(/^\w+ +\S+(?= .* infra\/main\.tf:21 )/gm)).toEqual([
      expect.stringMatching(/warning +no-readiness/),
    ]);
    expect([stderr, status]).toEqual(['', 1]);
  });

  it.each([
    ['prod.tfvars', 'port = 1\n', 0, /./],
    ['main.tf', 'locals {\n  token = "hunter22\n}\n', 2, /main\.tf:2: it is not valid HCL\.\n$/],
  ])('%s alone, holding %j, ends with %i', async (name, text, expected, message) => {
    const { stdout, stderr, status } = await runCli(['audit', '-f', name], { files: { [name]: text } }).ended;
    expect([status, stdout + stderr]).toEqual([expected, expect.stringMatching(message)]);
  });

  it("get the probes that they lack, with the liveness probe's expression", async () => {
    const text = ORDERS.replace('var.period', '10');
    const folder = tempTree({ 'main.tf': text, 'waypoint.hcl': BASKET });
    expect(await runCli(['fix', '--ensure', '--write', '-f', folder]).ended).toMatchObject({ status: 0 });
    const fixed = readFileSync(join(folder, 'main.tf'), 'utf8');
    const [added] = /\n\n {10}startup_probe \{[^]*?\n {10}\}/.exec(fixed);
    expect(added).toContain('port = var.port\n');
    expect(fixed.replace(added, '')).toBe(text);
    expect(readFileSync(join(folder, 'waypoint.hcl'), 'utf8')).toBe(BASKET);
  });

  it('are edited, and edits undone, through the API', async () => {
    const folder = tempTree({ 'main.tf': ORDERS, 'waypoint.hcl': BASKET, 'old/waypoint.hcl': TOP_LEVEL });
    const probedeck = await Probedeck.start(['-f', folder]);
    onTestFinished(() => probedeck.stop());
    const textOf = (name) => readFileSync(join(folder, name), 'utf8');
    const change = async ({ id }, liveness) =>
      (await probedeck.api('changes', { containerId: id, probes: { liveness } })).body;

    const orders = await probedeck.container('shop', 'orders');
    const { id } = await change(orders, { timeoutSeconds: 4 });
    expect(textOf('main.tf')).toBe(ORDERS.replace('1 # tight', '4 # tight'));
    await probedeck.api(`changes/${id}/undo`, {});
    expect((await change(orders, { periodSeconds: 4 })).error).toMatchObject({
      code: 'locked',
      snippet: expect.stringContaining('period_seconds  = 4'),
    });
    expect((await change(orders, { grpc: { port: '${var.other}' } })).error.code).toBe('invalid-probe');
    expect(textOf('main.tf')).toBe(ORDERS);

    const basket = await probedeck.container('shop', 'basket', { name: 'basket' });
    expect((await change(basket, { periodSeconds: 4 })).error.message).toBe('Waypoint cannot set the period.');
    const { steps } = await change(basket, { timeoutSeconds: 8 });
    expect(steps[0].after).toMatchObject({ liveness: { timeoutSeconds: 8 }, readiness: { timeoutSeconds: 8 } });
    expect(textOf('waypoint.hcl')).toBe(BASKET.replace('3 #', '8 #'));

    const { findings } = (await probedeck.api('findings?rule=waypoint-ignored-probe')).body;
    await probedeck.api('changes', { containerId: findings[0].containerId, probes: findings[0].fix.probes });
    expect(textOf('old/waypoint.hcl')).toMatch(/"kubernetes" \{\s+pod \{\s+container \{\s+probe \{\s+timeout = 9\s/);
  });
});
