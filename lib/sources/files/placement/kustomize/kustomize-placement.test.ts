import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { load } from 'js-yaml';
import { beforeEach, describe, expect, it } from 'vitest';
import { checkoutOf, LIVENESS, overlayFiles, withRenderers, workloadText } from '@/fixtures/placement';
import { openRepository } from '@/fixtures/repository';
import { applyEdit } from '../../../../model/probe/probe-edit';
import { Draft } from '../draft';
import { placeAll } from '../place';

beforeEach(withRenderers, 300_000);

const TIMEOUT = { liveness: { timeoutSeconds: 9 } };
const POINTER = '/spec/template/spec/containers/0/livenessProbe';
const mergePatch = (probe) =>
  `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: app, ${probe}}]}}}}\n`;

/** Writes the edits, and returns the checkout. */
async function change(files, probes, { environments = ['prod'], folder = '.' } = {}) {
  const checkout = checkoutOf(files);
  const repository = await openRepository(join(checkout.root, folder));
  const changes = repository.renderings
    .filter(({ target }) => environments.includes(target.environment))
    .flatMap(({ objects }) => [probes].flat().map((each) => ({ object: objects[0], container: 'app', probes: each })));
  const { draft, placements } = await placeAll(Draft.of(repository), changes);
  for (const { path, bytes } of draft.files) writeFileSync(path, bytes);
  const containers = () => load(checkout.run('kustomize', 'build', 'prod')).spec.template.spec.containers;
  return { ...checkout, placements, containers };
}

describe('placing a change in an overlay', () => {
  it("adds a patch where the base is shared, and leaves the sibling's output the same bytes", async () => {
    const files = overlayFiles('namePrefix: prod-\n');
    const { changed, run, containers } = await change(files, TIMEOUT);
    expect(changed()).toEqual({
      'prod/kustomization.yaml': `${files['prod/kustomization.yaml']}patches:
- target:
    kind: Deployment
    name: web
  patch: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      template:
        spec:
          containers:
          - name: app
            livenessProbe:
              timeoutSeconds: 9
`,
    });
    expect(containers()[0].livenessProbe.timeoutSeconds).toBe(9);
    expect(run('kustomize', 'build', 'dev')).toBe(checkoutOf(files).run('kustomize', 'build', 'dev'));
  });

  it('leaves a base alone that is outside the given folder', async () => {
    const { changed } = await change(overlayFiles(), TIMEOUT, { folder: 'prod' });
    expect(Object.keys(changed())).toEqual(['prod/kustomization.yaml']);
  });

  it('edits a base that one overlay uses, unless that builds on another overlay', async () => {
    const alone = { ...overlayFiles(), 'dev/kustomization.yaml': 'resources: []\n' };
    expect(Object.keys((await change(alone, TIMEOUT)).changed())).toEqual(['base/web.yaml']);
    const stacked = { ...overlayFiles(), 'prod/kustomization.yaml': 'resources: [../dev]\n' };
    expect(Object.keys((await change(stacked, TIMEOUT)).changed())).toEqual(['prod/kustomization.yaml']);
  });

  it('edits the base where every overlay that keeps the workload wants the change', async () => {
    const deletion = '{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, $patch: delete}';
    const files = {
      ...overlayFiles(),
      'without/kustomization.yaml': `resources: [../base]\npatches: [{patch: "${deletion}"}]\n`,
    };
    const { changed } = await change(files, TIMEOUT, { environments: ['dev', 'prod'] });
    expect(changed()).toEqual({ 'base/web.yaml': files['base/web.yaml'].replace('2 # Measured', '9 # Measured') });
  });

  it.each([
    ['a merge patch', 'patches: [{path: p.yaml}]', (n) => mergePatch(`livenessProbe: {timeoutSeconds: ${n}}`)],
    [
      'a JSON patch',
      'patches: [{path: p.yaml, target: {kind: Deployment}}]',
      (n) => `- {op: replace, path: ${POINTER}/timeoutSeconds, value: ${n}} # Why.\r\n`,
    ],
  ])('edits %s that sets the field, and not the one that it overrides', async (_, listed, patch) => {
    const files = {
      ...overlayFiles(`patchesStrategicMerge: [weaker.yaml]\n${listed}\n`),
      'prod/weaker.yaml': mergePatch('livenessProbe: {timeoutSeconds: 4}'),
      'prod/p.yaml': patch(4),
    };
    expect((await change(files, TIMEOUT)).changed()).toEqual({ 'prod/p.yaml': patch(9) });
  });

  it("adds to the overlay's own patch of the container, with a null to remove the base's field", async () => {
    const files = { ...overlayFiles('patches: [{path: p.yaml}]\n'), 'prod/p.yaml': mergePatch('image: b') };
    expect((await change(files, { liveness: { timeoutSeconds: null } })).changed()).toEqual({
      'prod/p.yaml': mergePatch('image: b, livenessProbe: {timeoutSeconds: null}'),
    });
  });

  it('leaves a patch alone that reaches another workload too', async () => {
    const files = {
      ...overlayFiles('patches: [{path: p.yaml, target: {kind: Deployment}}]\n'),
      'base/kustomization.yaml': 'resources: [web.yaml, worker.yaml]\n',
      'base/worker.yaml': workloadText('worker', LIVENESS),
      'prod/p.yaml': mergePatch('livenessProbe: {timeoutSeconds: 4}'),
    };
    expect(Object.keys((await change(files, TIMEOUT)).changed())).toEqual(['prod/kustomization.yaml']);
  });

  it.each([
    ['a Deployment', (text) => text],
    ['a custom resource', (text) => text.replace('apps/v1', 'argoproj.io/v1alpha1').replace('Deployment', 'Rollout')],
  ])('keeps the containers of %s and their order', async (_, asKind) => {
    const files = overlayFiles();
    files['base/web.yaml'] = asKind(
      files['base/web.yaml'].replace('containers:\n', '$&        - {name: a, image: a}\n'),
    );
    expect((await change(files, TIMEOUT)).containers()).toMatchObject([
      { name: 'a', image: 'a' },
      { image: 'app:1', livenessProbe: { timeoutSeconds: 9 } },
    ]);
  });

  it('comes to what any two edits in turn mean, and never touches the base', async () => {
    const edit = fc.constantFrom(
      { timeoutSeconds: null },
      { timeoutSeconds: 7, periodSeconds: 20 },
      { httpGet: null, exec: { command: ['a', 'b: c'] } },
      { exec: null, httpGet: { path: '/b', port: 'http' } },
      { exec: null, httpGet: { port: 81, httpHeaders: [{ name: 'A', value: 'on' }] } },
    );
    const property = fc.asyncProperty(edit, edit, async (...edits) => {
      const probes = edits.map((liveness) => ({ liveness }));
      const { containers, changed } = await change(overlayFiles(), probes);
      const before = { httpGet: { path: '/live', port: 80 }, timeoutSeconds: 2 };
      expect(containers()[0].livenessProbe).toEqual(edits.reduce(applyEdit, before));
      expect(Object.keys(changed())).toEqual(['prod/kustomization.yaml']);
    });
    await fc.assert(property, { seed: 17, numRuns: 6 });
  });
});
