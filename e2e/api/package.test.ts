import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { tempTree } from '../../scripts/temp-tree';
import { runProgram } from '../../lab/run-program';
import { idle, RAISE_TIMEOUT, startProbedeck, useNamespace } from './fixtures';
import { lab } from './shared-lab';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
const ADDON = 'node_modules/better-sqlite3/build/Release/better_sqlite3.node';

const namespace = useNamespace('package', [idle('web')]);

/** Resolves to the installed `probedeck` command. */
async function installTarball() {
  const [packed, project] = [tempTree(), tempTree({ 'package.json': '{}' })];
  // Some versions of npm run `prepare` in spite of --ignore-scripts.
  await runProgram('npm', ['pack', CHECKOUT, '--ignore-scripts', '--pack-destination', packed], {
    env: { PROBEDECK_SKIP_PREPARE: '1' },
  });
  // Where no binary can be fetched, SQLite's install script compiles for minutes. The checkout has that addon
  // already, so its version is pinned here and its binary is copied.
  const { version } = (await import('better-sqlite3/package.json')).default;
  const packages = [join(packed, readdirSync(packed)[0]), `better-sqlite3@${version}`];
  const flags = ['--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund'];
  await runProgram('npm', ['install', '--prefix', project, ...flags, ...packages]);
  cpSync(join(CHECKOUT, ADDON), join(project, ADDON));
  return join(project, 'node_modules/.bin/probedeck');
}

describe('the packed tarball', () => {
  it('serves the recording with its pages and assets, and patches a cluster, once installed elsewhere', async () => {
    const cli = await installTarball();

    const demo = await startProbedeck(['--demo'], { cli });
    const get = (path) => fetch(demo.origin + path, { headers: { Authorization: `Bearer ${demo.token}` } });
    const page = await (await get('/containers')).text();
    const assets = [...new Set(page.match(/\/_next\/static\/[\w./~-]+\.(js|css|woff2)\b/g)), '/icon.svg'];
    expect(assets.length).toBeGreaterThan(2);
    for (const asset of assets) expect((await get(asset)).status, asset).toBe(200);
    expect(await demo.container('shop', 'checkout')).toMatchObject({ verdict: { cause: 'timeout' } });

    const live = await startProbedeck(['--kubeconfig', lab.kubeconfig()], { cli });
    const { id } = await live.container(namespace.name, 'web');
    await live.api('changes', { containerId: id, probes: RAISE_TIMEOUT });
    const { spec } = await namespace.read('deployment/web');
    expect(spec.template.spec.containers[0].livenessProbe).toMatchObject(RAISE_TIMEOUT.liveness);
  });
});
