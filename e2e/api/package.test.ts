// Builds the tarball once, with the Dockerfile's steps, and then installs and runs it on each Node release.
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { fetchTool } from '../../lab/lab';
import { runProgram } from '../../lab/run-program';
import { ROOT } from '../../scripts/paths';
import { tempTree } from '../../scripts/temp-tree';
import { listen } from '../cli/fixtures';
import { BareNode } from '../support/bare-node';
import { buildStages, IMAGE_NODE, isInBuildContext } from '../support/dockerfile';
import { idle, RAISE_TIMEOUT, startProbedeck, useNamespace } from './fixtures';
import { COLLECT_GARBAGE_OFTEN, runLoad } from './load';
import { lab } from './shared-lab';

const OWN_NODE = process.versions.node.split('.')[0];
const NODES = [...new Set([OWN_NODE, IMAGE_NODE, ...(process.env.PROBEDECK_TEST_NODES?.match(/\d+/g) ?? [])])];
const LOAD_SECONDS = Number(process.env.PROBEDECK_TEST_LOAD_SECONDS ?? 5);
const MAX_INSTALLED_BYTES = 70e6;
const LOADED = Array.from({ length: 8 }, (_, index) => `load-${index}`);

const namespace = useNamespace(
  'package',
  ['web', ...LOADED].map((name) => idle(name)),
);
const folder = mkdtempSync(join(tmpdir(), 'probedeck-package-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** By major version. One that cannot be fetched is missing, which only CI treats as a failure. */
const nodes = new Map();
let builder, image, checkout, tarball;

async function addNode(major) {
  try {
    const node = major === OWN_NODE ? process.execPath : await fetchTool(`node ${major}`);
    nodes.set(major, new BareNode(node, join(folder, `bin-${major}`)));
  } catch (error) {
    if (process.env.CI) throw error;
    console.warn(`The package tests on Node ${major} are skipped: ${error.message}`);
  }
}

beforeAll(async () => {
  for (const major of NODES) await addNode(major);
  builder = nodes.get(IMAGE_NODE) ?? nodes.get(OWN_NODE);
  const stages = await buildStages(folder, (command, options) => builder.shell(command, options));
  image = stages.at(-1);
  checkout = join(stages[0].root, stages[0].workdir);
  tarball = join(
    checkout,
    readdirSync(checkout).find((name) => name.endsWith('.tgz')),
  );
}, 900_000);

const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
const lockedVersionOf = (name) => readJson(ROOT, 'package-lock.json').packages[`node_modules/${name}`].version;

async function expectPageWithAssets({ origin, token }) {
  const get = (path) => fetch(origin + path, { headers: { Authorization: `Bearer ${token}` } });
  const page = await (await get('/containers')).text();
  const assets = [...new Set(page.match(/\/_next\/static\/[\w./~-]+\.(js|css|woff2)\b/g)), '/icon.svg'];
  expect(assets.length).toBeGreaterThan(2);
  for (const asset of assets) expect((await get(asset)).status, asset).toBe(200);
}

/** Runs `npm audit` against a registry on loopback that has an advisory for every version of next. */
async function audit(node, cwd) {
  let asked;
  const advisory = { id: 1, title: 'Test advisory', severity: 'high', vulnerable_versions: '*', url: 'about:blank' };
  const port = await listen(async (request, response) => {
    response.setHeader('Content-Type', 'application/json');
    if (!request.url.endsWith('/advisories/bulk')) return response.writeHead(404).end('{}');
    asked = JSON.parse(gunzipSync(await buffer(request)));
    response.end(JSON.stringify({ next: [advisory] }));
  });
  const flags = `--omit=dev --json --audit-level=none --registry=http://127.0.0.1:${port} --cache=${tempTree()}`;
  const { vulnerabilities } = JSON.parse(await node.shell(`npm audit ${flags}`, { cwd }));
  return { asked, vulnerabilities };
}

function expectRuntimePackages({ asked, vulnerabilities }) {
  const direct = Object.keys(readJson(ROOT, 'package.json').dependencies);
  const traced = readdirSync(join(checkout, 'dist/web/node_modules')).filter((name) => !name.startsWith('@'));
  for (const name of [...direct, ...traced, 'ws']) expect(asked[name], name).toContain(lockedVersionOf(name));
  expect(asked).not.toHaveProperty('vitest');
  expect(vulnerabilities.next).toMatchObject({ severity: 'high', via: [{ title: 'Test advisory' }] });
}

describe('the Dockerfile', () => {
  it.each(['.env', '.git/config', 'kubeconfig', 'dist/cli/main.js', 'lib/history/database.test.ts'])(
    'gets no %s from the checkout',
    (path) => expect(isInBuildContext(path)).toBe(false),
  );

  it('leaves files whose ENTRYPOINT and CMD serve a cluster, read-only, with history in /data', async () => {
    const [program, cli, command, ...flags] = [...image.entrypoint, ...image.cmd];
    expect([program, command]).toEqual(['node', 'serve']);
    expect(flags).toContain('--host=0.0.0.0');
    const env = { ...image.env, KUBECONFIG: lab.kubeconfig() };
    const served = await startProbedeck([...flags, '--host=127.0.0.1'], { node: builder.node, cli, env });

    await expectPageWithAssets(served);
    const { id } = await served.container(namespace.name, 'web');
    expect((await served.api('changes', { containerId: id, probes: RAISE_TIMEOUT })).body.error.code).toBe('read-only');
    expect((await served.api('status')).body.storage.problem).toBeNull();
    expect(existsSync(join(image.root, 'data/probedeck/probedeck.sqlite'))).toBe(true);
  });
});

describe('the checkout', () => {
  it('has its own package.json again after npm pack', () => {
    expect(readJson(checkout, 'package.json')).toEqual(readJson(ROOT, 'package.json'));
  });

  it('shows its runtime packages to npm audit --omit=dev', async () => {
    expectRuntimePackages(await audit(builder, checkout));
  });
});

describe.each(NODES)('the tarball, installed on Node %s with no compiler', (major) => {
  const project = join(folder, `project-${major}`);
  const bin = join(project, 'node_modules/.bin');
  const start = (flags, env) =>
    startProbedeck(flags, { node: nodes.get(major).node, cli: join(bin, 'probedeck'), env });

  beforeAll(async () => {
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), '{}');
    await nodes.get(major)?.shell(`npm install ${tarball}`, { cwd: project });
  });
  beforeEach(({ skip }) => skip(!nodes.has(major), `Node ${major} could not be fetched.`));

  it('stays small, with a valid dependency tree', async () => {
    const sizes = readdirSync(project, { recursive: true }).map((path) => statSync(join(project, path)).size);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(MAX_INSTALLED_BYTES);
    expect(await nodes.get(major).shell('npm ls --all', { cwd: project })).toContain(`next@${lockedVersionOf('next')}`);
  });

  it('shows its bundled packages to npm audit', async () => {
    expectRuntimePackages(await audit(nodes.get(major), project));
  });

  it('serves the recording with its pages and assets', async () => {
    const demo = await start(['--demo']);
    await expectPageWithAssets(demo);
    expect(await demo.container('shop', 'checkout')).toMatchObject({ verdict: { cause: 'timeout' } });
  });

  it('patches a cluster', async () => {
    const live = await start(['--kubeconfig', lab.kubeconfig()]);
    const { id } = await live.container(namespace.name, 'web');
    const probes = { liveness: { timeoutSeconds: Number(major) } };
    await live.api('changes', { containerId: id, probes });
    const { spec } = await namespace.read('deployment/web');
    expect(spec.template.spec.containers[0].livenessProbe).toMatchObject(probes.liveness);
  });

  it('runs as kubectl probedeck, and shows the name that it was called by', async () => {
    const env = { PATH: [bin, nodes.get(major).bin].join(delimiter), HOME: tempTree(), KUBECONFIG: lab.kubeconfig() };
    const plugin = (...args) => runProgram(join(lab.dir, 'bin/kubectl'), ['probedeck', ...args], { env });
    expect(await plugin('--help')).toMatch(/^Usage: kubectl probedeck \[options\]/);
    expect(await plugin('audit', '--help')).toMatch(/^Usage: kubectl probedeck audit /);
    expect(await runProgram(join(bin, 'probedeck'), ['--help'], { env })).toMatch(/^Usage: probedeck \[options\]/);
    expect(await plugin('audit', '-n', namespace.name, '--fail-on', 'none', '-o', 'json')).toContain('"web"');
  });

  // This aborts a driver that is built on node::ObjectWrap with the cleanup hooks of Node 24.19. Calling gc() does not.
  it('survives the garbage collection of SQLite statements', async () => {
    const script = `const database = new (require('@photostructure/sqlite').DatabaseSync)(':memory:');
      for (let i = 0; i < 100_000; i++) globalThis.garbage = [database.prepare('SELECT 1').all(), Array(20).fill(i)];
      console.log(process.versions.node);`;
    const printed = await runProgram(nodes.get(major).node, ['-e', script], { cwd: project });
    expect(printed.split('.')[0]).toBe(major);
  });

  it('loses no change while two servers under load share one data folder, and exits cleanly', async () => {
    const flags = ['--kubeconfig', lab.kubeconfig(), '--data-dir', tempTree()];
    const servers = await Promise.all([start(flags, COLLECT_GARBAGE_OFTEN), start(flags, COLLECT_GARBAGE_OFTEN)]);
    const { changeIds, reads } = await runLoad(servers, namespace.name, LOADED, LOAD_SECONDS);
    for (const server of servers) expect(await server.halt(), server.output).toBe(0);
    console.log(`Node ${major}: ${changeIds.length} changes, each undone, and ${reads} reads.`);

    const restarted = await start(flags);
    expect((await restarted.api('status')).body.storage.problem).toBeNull();
    for (const id of changeIds) expect((await restarted.api(`changes/${id}`)).body.state).toBe('undone');
  });
});
