import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { dump } from 'js-yaml';
import { tempTree } from '../../scripts/temp-tree';
import { onTestFinished } from '../../scripts/test-cleanup';
import { app, HTTP_PROBE, workload } from '../support/manifests';
import { Probedeck } from '../support/probedeck';
import { RECORDING, runCli } from './fixtures';

const DUMP = readFileSync(RECORDING, 'utf8');
const manifest = (name) => dump(workload('Deployment', name, { containers: [app({ livenessProbe: HTTP_PROBE })] }));

async function serve(...flags) {
  const probedeck = await Probedeck.start(flags);
  onTestFinished(() => probedeck.stop());
  return probedeck;
}

describe('-f', () => {
  it('judges a dump as of its newest timestamp, however old that is', async () => {
    const aged = DUMP.replace(/"\d{4}(-\d\d-\d\dT[\d:.]+Z")/g, '"2004$1');
    const probedeck = await serve('-f', tempTree({ 'dump.json': aged }));
    const newest = aged.match(/2004-[\d-]+T[\d:]+(?=Z)/g).reduce((a, b) => (a > b ? a : b));
    const { body } = await probedeck.api('status');
    expect(body).toMatchObject({ now: expect.stringContaining(newest), source: { state: 'snapshot', gaps: [] } });
    expect(await probedeck.container('shop', 'checkout')).toMatchObject({
      trouble: 'restarting',
      verdict: { cause: 'timeout' },
    });
  });

  it('edits a manifest, undoes that, and refuses to change the dump beside it', async () => {
    const folder = tempTree({ 'web.yaml': manifest('web'), 'deep/api.yml': manifest('api') });
    const text = () => readFileSync(join(folder, 'deep/api.yml'), 'utf8');
    const probedeck = await serve('-f', folder, '-f', RECORDING);
    expect((await probedeck.api('status')).body.namespaces).toEqual(['default', 'shop']);
    const { id, probes } = await probedeck.container('default', 'api');
    expect(probes.liveness).toEqual(HTTP_PROBE);

    const edit = { probes: { liveness: { timeoutSeconds: 7 } }, confirm: true };
    const { body: change } = await probedeck.api('changes', { containerId: id, ...edit });
    expect(text()).toContain('timeoutSeconds: 7');
    await probedeck.api(`changes/${change.id}/undo`, { confirm: true });
    expect(text()).toBe(manifest('api'));

    const dumped = await probedeck.container('shop', 'checkout');
    expect(await probedeck.api('changes', { containerId: dumped.id, ...edit })).toMatchObject({
      body: { error: { code: 'locked', message: expect.stringContaining('dump') } },
    });
  });

  it('reads standard input, even as PowerShell writes it', async () => {
    const input = Buffer.from(`\ufeff${manifest('piped').replaceAll('\n', '\r\n')}`, 'utf16le');
    const { printed } = runCli(['-f', '-', '--port', '0'], { input });
    await expect.poll(() => printed.stdout, { timeout: 30_000 }).toMatch(/standard input at http.*\n/);
    const { origin, searchParams } = new URL(/http\S+/.exec(printed.stdout)[0]);
    const headers = { Authorization: `Bearer ${searchParams.get('token')}` };
    expect(await (await fetch(`${origin}/api/containers`, { headers })).json()).toMatchObject({
      containers: [{ workload: { name: 'piped' }, probes: { liveness: HTTP_PROBE } }],
    });
  });
});
