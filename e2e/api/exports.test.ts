import { describe, expect, it } from 'vitest';
import { load } from 'js-yaml';
import { app, HTTP_PROBE, readerRole } from '../support/manifests';
import { startApiProxy } from './api-proxy';
import {
  eventually,
  idle,
  kubeconfigFlags,
  RAISE_TIMEOUT,
  refusal,
  startProbedeck,
  useNamespace,
  useProbedeck,
} from './fixtures';
import { tokenOf } from './shared-lab';

const SECRET = 'Bearer hunter2-hunter2';
const GUARDED = {
  ...HTTP_PROBE,
  httpGet: { ...HTTP_PROBE.httpGet, httpHeaders: [{ name: 'Authorization', value: SECRET }] },
};

const namespace = useNamespace('exports', [
  idle('charted', { metadata: { annotations: { 'meta.helm.sh/release-name': 'shop' } } }),
  idle('guarded', { containers: [app({ livenessProbe: GUARDED })] }),
  ...['one', 'two'].map((name) => idle(`fleet-${name}`)),
  idle('watched'),
  idle('twice'),
  idle('reverted'),
  idle('paired', {
    containers: [app(), app({ name: 'proxy', livenessProbe: { tcpSocket: { port: 9090 } }, ports: [] })],
  }),
  ...readerRole('viewer'),
]);
const probedeck = useProbedeck(['-n', namespace.name]);
const idOf = async (name) => (await probedeck.container(namespace.name, name)).id;

describe.concurrent('an export', () => {
  it("opens on its owner's format, and is the same before and after the change", async () => {
    const edit = { containerId: await idOf('charted'), probes: RAISE_TIMEOUT };
    const { body: preview } = await probedeck.api('changes/export', edit);
    expect(preview.format).toBe('helm');
    expect(load(preview.files[0].text)).toEqual({ livenessProbe: { timeoutSeconds: 5 } });
    expect((await namespace.read('deploy/charted')).metadata.generation).toBe(1);

    const { id } = (await probedeck.api('changes', edit)).body;
    expect((await probedeck.api(`changes/${id}/export`)).body.files).toEqual(preview.files);
    expect(await probedeck.api(`changes/${id}/export?format=xml`)).toMatchObject(refusal(400, 'bad-request'));
  });

  it('yields the live probe after edits and an undo, whichever change it is of', async () => {
    const containerId = await idOf('twice');
    const edit = async (probes) => (await probedeck.api('changes', { containerId, probes })).body.id;
    const first = await edit({ startup: { tcpSocket: { port: 8080 } }, liveness: { httpGet: { path: '/live' } } });
    const undone = await edit({ liveness: { periodSeconds: 30 } });
    await probedeck.api(`changes/${undone}/undo`, {});
    const probes = { startup: { failureThreshold: 30 }, ...RAISE_TIMEOUT };
    const { body: preview } = await probedeck.api('changes/export?format=kustomize', { containerId, probes });
    const last = await edit(probes);

    const { periodSeconds } = (await namespace.read('deploy/twice')).spec.template.spec.containers[0].livenessProbe;
    for (const id of [first, undone, last]) {
      const { files } = (await probedeck.api(`changes/${id}/export?format=kustomize`)).body;
      expect(load(files[0].text)).toEqual(load(preview.files[0].text));
      expect(load(files[0].text).spec.template.spec.containers[0]).toEqual({
        name: 'app',
        startupProbe: { tcpSocket: { port: 8080 }, failureThreshold: 30 },
        livenessProbe: { httpGet: { path: '/live' }, timeoutSeconds: 5, periodSeconds },
      });
    }
  });

  it('has all the changes that one deploy took back', async () => {
    const containerId = await idOf('reverted');
    const { template } = (await namespace.read('deploy/reverted')).spec;
    await probedeck.api('changes', { containerId, probes: { readiness: { tcpSocket: { port: 1 }, httpGet: null } } });
    const { id } = (await probedeck.api('changes', { containerId, probes: RAISE_TIMEOUT })).body;
    await namespace.kubectl('patch', 'deploy/reverted', '--type=merge', '-p', JSON.stringify({ spec: { template } }));
    await eventually(async () => expect((await probedeck.api(`changes/${id}`)).body.state).toBe('reverted'));
    expect(load((await probedeck.api(`changes/${id}/export?format=helm`)).body.files[0].text)).toMatchObject({
      readinessProbe: { tcpSocket: { port: 1 } },
      livenessProbe: { timeoutSeconds: 5 },
    });
  });

  it('holds no secret in any format, and says where one is missing', async () => {
    const request = { containerIds: [await idOf('guarded')], action: { type: 'ensure' } };
    for (const format of ['yaml', 'kustomize', 'helm', 'ytt', 'terraform']) {
      const { body } = await probedeck.api(`batches/export?format=${format}`, request);
      expect(JSON.stringify(body)).not.toMatch(/hunter2|\[masked/);
      expect(body.unsupported.join()).toContain('FILL_IN_SECRET');
    }
  });

  it('covers a whole batch, less what was undone', async () => {
    const containerIds = [await idOf('fleet-one'), await idOf('fleet-two')];
    const { id } = (await probedeck.api('batches', { containerIds, action: { type: 'set', probes: RAISE_TIMEOUT } }))
      .body;
    await eventually(async () => expect((await probedeck.api(`batches/${id}`)).body.state).toBe('done'));
    const textOf = ({ files }) => files.map(({ text }) => text).join();
    expect(textOf((await probedeck.api(`batches/${id}/export`)).body)).toMatch(/fleet-one[^]*fleet-two/);

    await probedeck.api(`changes/${(await probedeck.api(`batches/${id}`)).body.items[0].change.id}/undo`, {});
    const { body } = await probedeck.api(`batches/${id}/export`);
    expect(textOf(body)).not.toContain('fleet-one');
    expect(body.unsupported).toEqual(['Deployment fleet-one in exports is left out, as it was undone.']);
  });
});

it('exports an edit for someone who may only read', async () => {
  const viewer = await startProbedeck([
    ...kubeconfigFlags({ user: { token: tokenOf('viewer') } }),
    '-n',
    namespace.name,
    '--read-only',
  ]);
  const { id } = await viewer.container(namespace.name, 'watched');
  const { body } = await viewer.api('changes/export?format=kustomize', { containerId: id, probes: RAISE_TIMEOUT });
  expect(body.files[0].text).toContain('timeoutSeconds: 5');
});

it("refuses to guess a container's Helm key while the API server is down", async () => {
  let down = false;
  const proxy = await startApiProxy((_, response) => down && response.writeHead(503).end());
  const server = await startProbedeck([...kubeconfigFlags({ cluster: proxy.cluster }), '-n', namespace.name]);
  const { id: containerId } = await server.container(namespace.name, 'paired', { name: 'proxy' });
  const { id } = (await server.api('changes', { containerId, probes: RAISE_TIMEOUT })).body;
  const { body } = await server.api(`changes/${id}/export?format=helm`);
  expect(load(body.files[0].text)).toEqual({ proxy: { livenessProbe: { timeoutSeconds: 5 } } });

  down = true;
  expect(await server.api(`changes/${id}/export?format=helm`)).toMatchObject(refusal(503, 'unreachable'));
  expect((await server.api(`changes/${id}/export?format=yaml`)).body.notes[0]).toContain('cannot be read');
});
