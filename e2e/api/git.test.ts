import { delimiter, dirname, join } from 'node:path';
import { dump } from 'js-yaml';
import { beforeAll, describe, expect, it } from 'vitest';
import { Checkout } from '../../fixtures/checkout';
import { fetchTool } from '../../lab/lab';
import { onTestFinished } from '../../scripts/test-cleanup';
import { grant } from '../support/people';
import { Probedeck, type StartOptions } from '../support/probedeck';
import { BEHIND_PROXY } from '../support/proxy-sign-in';
import { webChart } from '../support/web-chart';
import { eventually, idle, RAISE_TIMEOUT, refusal, startProbedeck, useNamespace } from './fixtures';
import { lab } from './shared-lab';

const yaml = (...objects: object[]) => objects.map((object) => dump(object, { noRefs: true })).join('---\n');
const FLUX = { 'kustomize.toolkit.fluxcd.io/name': 'prod', 'kustomize.toolkit.fluxcd.io/namespace': 'flux-system' };
const trackedBy = (application: string, name: string) => ({
  metadata: { annotations: { 'argocd.argoproj.io/tracking-id': `${application}:apps/Deployment:git/${name}` } },
});
const application = (name: string, source: object) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name, namespace: 'argocd' },
  spec: { source: { repoURL: 'https://example.com/shop.git', ...source }, destination: { namespace: 'git' } },
});

const PLAIN = ['plain', 'undone', 'one', 'two', 'stray', 'shared', 'previewed'];
const namespace = useNamespace('git', [
  ...PLAIN.map((name) => idle(name)),
  idle('overlaid', { metadata: { labels: FLUX } }),
  idle('synced', trackedBy('east', 'synced')),
  grant('reader', 'view', 'reader'),
]);

let PATH: string;
beforeAll(async () => {
  const tools = [await fetchTool('helm 3'), await fetchTool('kustomize')];
  PATH = [...tools.map(dirname), process.env.PATH].join(delimiter);
});

async function serve(files: Record<string, string>, { folder = '', flags = [] as string[], ...options } = {}) {
  const checkout = new Checkout(files);
  onTestFinished(() => checkout.remove());
  const start: [string[], StartOptions] = [
    ['--kubeconfig', lab.kubeconfig(), '-n', namespace.name, '--repo', join(checkout.root, folder), ...flags],
    { ...options, env: { PATH, GIT_CONFIG_NOSYSTEM: '1', ...options.env } },
  ];
  const probedeck = await startProbedeck(...start);
  const idOf = async (name: string) => (await probedeck.container(namespace.name, name)).id;
  return {
    checkout,
    probedeck,
    idOf,
    restart: () => probedeck.halt().then(() => probedeck.launch(...start)),
    async change(name: string, edit: object = { probes: RAISE_TIMEOUT }) {
      const { body } = await probedeck.api('changes', { containerId: await idOf(name), confirm: true, ...edit });
      return { change: body.id as string };
    },
    preview: async (of: object, answers = {}) =>
      (await probedeck.api('git/commit', { of, answers, dryRun: true })).body,
    commit: async (of: object, answers = {}) => (await probedeck.api('git/commit', { of, answers })).body,
    stateOf: async ({ change }: { change: string }) => (await probedeck.api('git')).body.changes[change]?.state,
    changed: (branch: string) =>
      checkout
        .git('diff', '--unified=0', `main...${branch}`)
        .split('\n')
        .filter((line) => /^(?:[+-] *\w|\+\+\+)/.test(line))
        .map((line) => line.replace(/ +/, ' ')),
  };
}

describe('a change to a plain manifest', () => {
  it('stays on one branch through a restart, a moved base, a later change and a deletion, until it is merged', async () => {
    const server = await serve({ 'deploy/plain.yaml': yaml(idle('plain')), 'a.txt': '' }, { folder: 'deploy' });
    const { checkout, probedeck, commit, preview, stateOf } = server;
    const of = await server.change('plain');
    // What is not committed counts for nothing.
    checkout.write({ 'deploy/plain.yaml': yaml(idle('plain')).replace('timeoutSeconds: 3', 'timeoutSeconds: 5') });
    const own = checkout.userState();
    expect(await stateOf(of)).toBe('not-in-git');
    expect(await probedeck.api('git/commit', { of, baseRevision: 'old' })).toMatchObject(refusal(409, 'conflict'));

    const { branch } = await commit(of);
    expect(branch.push.reason).toContain('no remote');
    expect(checkout.userState()).toEqual(own);
    expect(server.changed(branch.name)).toEqual([
      '+++ b/deploy/plain.yaml',
      '- timeoutSeconds: 3',
      '+ timeoutSeconds: 5',
    ]);
    expect(await stateOf(of)).toBe('on-branch');

    checkout.git('restore', '.');
    checkout.commit({ 'deploy/plain.yaml': `# Ours\n${yaml(idle('plain'))}` });
    const origin = checkout.addOrigin();
    await server.restart();
    expect(await commit(of)).toMatchObject({
      branch: { commit: branch.commit, otherCommits: 0 },
      items: [{ state: 'on-branch' }],
      warnings: [expect.stringContaining('main has changed deploy/plain.yaml too')],
    });
    expect(await probedeck.api('git/push', { of, commit: 'other' })).toMatchObject(refusal(409, 'conflict'));
    expect((await probedeck.api('git/push', { of, commit: branch.commit })).body.branch.isPushed).toBe(true);

    checkout.git('branch', '-D', branch.name);
    const more = await server.change('plain', { resources: { limits: { memory: '256Mi' } } });
    const { branch: moved } = await commit(more);
    expect(checkout.git('log', '-2', '--format=%s', branch.name)).toBe(
      'plain: Memory limit none → 256Mi\nplain: Liveness timeout 3 s → 5 s',
    );
    await probedeck.api('git/push', { of: more, commit: moved.commit });
    expect(checkout.git('ls-remote', origin, 'probedeck/*')).toBe(`${moved.commit}\trefs/heads/${branch.name}`);

    checkout.git('merge', '--squash', branch.name);
    checkout.git('commit', '--message', 'Merge the cure');
    checkout.git('switch', '--detach');
    expect([await stateOf(of), await stateOf(more)]).toEqual(['in-git', 'in-git']);
    expect(await preview(of)).toMatchObject({ items: [{ state: 'in-git' }], next: null, branch: null });
    const later = await server.change('plain', { probes: { liveness: { timeoutSeconds: 7 } } });
    expect((await commit(later)).branch.name).not.toBe(branch.name);
    expect([await stateOf(of), await stateOf(later)]).toEqual(['in-git', 'on-branch']);
  });

  it('is not committed once it is undone, and Changes says where Git still has it', async () => {
    const { checkout, probedeck, change, commit, stateOf } = await serve({ 'a.yaml': yaml(idle('undone')) });
    const of = await change('undone');
    const { branch } = await commit(of);
    await probedeck.api(`changes/${of.change}/undo`, { confirm: true });
    expect(await stateOf(of)).toBe('on-branch');
    checkout.git('branch', '-m', branch.name, 'kept');
    expect(await stateOf(of)).toBeUndefined();
    expect((await commit(of)).error.message).toContain('This change was undone');
    checkout.git('merge', 'kept');
    expect(await stateOf(of)).toBe('in-git');
  });

  it('is one commit for a batch, which leaves out what the checkout lacks', async () => {
    const server = await serve({ 'all.yaml': `\ufeff${yaml(idle('one'), idle('two')).replaceAll('\n', '\r\n')}` });
    const containerIds = await Promise.all(['one', 'two', 'stray'].map(server.idOf));
    const action = { type: 'set', probes: { liveness: { periodSeconds: 10, failureThreshold: 6 } } };
    const { id } = (await server.probedeck.api('batches', { containerIds, action, confirm: true })).body;
    await eventually(async () =>
      expect((await server.probedeck.api(`batches/${id}`)).body.counts.waiting).toBeUndefined(),
    );

    const { items, branch } = await server.commit({ batch: id });
    expect(Object.fromEntries(items.map(({ target, state }) => [target.name, state]))).toEqual({
      one: 'on-branch',
      two: 'on-branch',
      stray: 'left-out',
    });
    expect(server.checkout.git('rev-list', '--count', `main..${branch.name}`)).toBe('1');
    expect(server.changed(branch.name).filter((line) => line.startsWith('+ failureThreshold: 6'))).toHaveLength(2);
  });

  it('can be committed without being applied, and with --read-only is only a patch', async () => {
    const files = { 'a.yaml': yaml(idle('previewed')) };
    const { checkout, probedeck, idOf, preview } = await serve(files, { flags: ['--read-only'] });
    const of = { edit: { containerId: await idOf('previewed'), probes: RAISE_TIMEOUT } };
    expect(await probedeck.api('git/commit', { of })).toMatchObject(refusal(403, 'read-only'));
    checkout.write({ 'cure.patch': (await preview(of)).next.patch.text });
    checkout.git('apply', 'cure.patch');
    expect(checkout.git('diff')).toMatch(/\+ +timeoutSeconds: 5/);

    const writable = await serve(files);
    expect((await writable.commit(of)).message).toContain('Outcome: Not tried in the cluster');
    expect((await namespace.read('deploy/previewed')).metadata.generation).toBe(1);
  });
});

describe('the source', () => {
  it("is the overlay that Flux's labels name, and its siblings stay as they are", async () => {
    const flux = (name: string) => ({
      apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
      kind: 'Kustomization',
      metadata: { name, namespace: 'flux-system' },
      spec: { path: `./${name}`, sourceRef: { kind: 'GitRepository', name: 'flux-system' } },
    });
    const { checkout, change, commit } = await serve({
      'base/kustomization.yaml': 'resources: [app.yaml]\n',
      'base/app.yaml': yaml(idle('overlaid')),
      'dev/kustomization.yaml': 'resources: [../base]\n',
      'prod/kustomization.yaml': 'resources: [../base]\n',
      'clusters/all.yaml': yaml(flux('dev'), flux('prod')),
    });
    const { questions, branch } = await commit(await change('overlaid'));
    expect(questions).toEqual([]);
    expect(checkout.git('diff', '--name-only', 'main', branch.name)).toBe('prod/kustomization.yaml');
  });

  it("is the folder of manifests that Argo CD's Application names", async () => {
    const { change, preview } = await serve({
      'east/app.yaml': yaml(idle('synced')),
      'west/app.yaml': yaml(idle('synced')),
      'apps.yaml': yaml(application('east', { path: 'east' }), application('west', { path: 'west' })),
    });
    expect(await preview(await change('synced'))).toMatchObject({
      questions: [],
      items: [{ source: 'east/app.yaml' }],
    });
  });

  it('is asked for where several values files fit a release, and the answer is kept', async () => {
    const server = await serve({
      ...webChart('charts/web'),
      'charts/web/values-dev.yaml': 'replicas: 0\n',
      'envs/prod.yaml': 'replicas: 0\n',
    });
    const { checkout, preview, commit } = server;
    await lab.helm(3, ['install', 'shop', join(checkout.root, 'charts/web'), '-n', namespace.name]);
    const of = await server.change('shop-web');
    const [{ id, options }] = (await preview(of)).questions;
    expect(options.toSorted()).toEqual(['charts/web (default values)', 'charts/web/values-dev.yaml', 'envs/prod.yaml']);
    expect(await commit(of)).toMatchObject({ error: { code: 'rejected' } });

    const wide = await preview(of, { [id]: 'charts/web (default values)' });
    expect(wide).toMatchObject({ next: null, items: [{ state: 'needs-answer' }] });
    expect(wide.questions[1].text).toContain('charts/web/values-dev.yaml');

    const { branch } = await commit(of, { [id]: 'envs/prod.yaml' });
    await server.restart();
    const more = await server.change('shop-web', { resources: { limits: { memory: '256Mi' } } });
    expect(JSON.stringify(await commit(more))).not.toContain('not-for-any-page');
    expect(server.changed(branch.name).join(' ')).toBe(
      '+++ b/envs/prod.yaml +probes: + liveness: + wait: 5 +resources: + limits: + memory: 256Mi',
    );
    checkout.git('merge', branch.name);
    expect(await server.stateOf(more)).toBe('in-git');
  });
});

it('gives those who sign in only a patch, of what they may read', async () => {
  const files = { 'all.yaml': yaml(idle('shared'), idle('payroll', { metadata: { namespace: 'other' } })) };
  const { checkout, probedeck, change } = await serve(files, BEHIND_PROXY);
  const of = await change('shared');
  const [reader, outsider] = [probedeck.as('reader'), probedeck.as('outsider')];
  expect(await outsider.api('git/commit', { of, dryRun: true })).toMatchObject(refusal(404, 'not-found'));
  expect((await outsider.api('git')).body.changes).toEqual({});
  for (const caller of [reader, probedeck]) {
    expect(await caller.api('git/commit', { of })).toMatchObject(refusal(403, 'forbidden'));
    expect(await caller.api('git/push', { of, commit: '' })).toMatchObject(refusal(403, 'forbidden'));
  }
  expect(checkout.git('branch')).toBe('* main');

  const { body } = await reader.api('git/commit', { of, dryRun: true });
  expect(JSON.stringify(body)).not.toContain('payroll');
  checkout.write({ 'cure.patch': body.next.patch.text });
  checkout.git('apply', '--unidiff-zero', '--index', 'cure.patch');
  checkout.git('commit', '--message', 'Apply the patch');
  expect((await reader.api('git')).body.changes).toEqual({ [of.change]: { state: 'in-git' } });
});

it('does not start with a folder that is no checkout', async () => {
  const probedeck = new Probedeck();
  onTestFinished(() => probedeck.stop());
  await expect(probedeck.launch(['--kubeconfig', lab.kubeconfig(), '--repo', '.'])).rejects.toThrow(
    'is not a folder in a Git checkout',
  );
});
