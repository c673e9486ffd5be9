import { expect, it } from 'vitest';
import { Checkout } from '@/fixtures/checkout';
import { onTestFinished } from '@/scripts/test-cleanup';
import { WHOLE_VIEW } from '../../model/api/people';
import type { Cure } from './cures';
import { draftCommit } from './draft-commit';
import { locateAt, type Asker } from './locate';
import { RenderedCheckout } from './rendered-checkout';

const PROBE = { tcpSocket: { port: 80 } };
const PATH = ['spec', 'template', 'spec', 'containers', { name: 'app' }, 'livenessProbe'];

const manifest = (probe: object = PROBE): string =>
  JSON.stringify({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'web' },
    spec: { template: { spec: { containers: [{ name: 'app', livenessProbe: probe }] } } },
  });

function cure(namespace: string, fields: object): Cure {
  const edit = { part: 'liveness', path: PATH, before: PROBE, after: { ...PROBE, ...fields }, created: null };
  return {
    target: { apiVersion: 'apps/v1', kind: 'Deployment', namespace, name: 'web', uid: namespace },
    changes: [],
    edits: [{ ...edit, container: 'app', operator: null }],
  };
}

async function draft(files: Record<string, string>, cures: Cure[], ownsFiles = true) {
  const checkout = new Checkout(files);
  const rendered = await RenderedCheckout.open(checkout.root);
  onTestFinished(() => (rendered.close(), checkout.remove()));
  const markersOf = ({ target }: Cure) => ({ target, deployer: null, containers: [], finder: null });
  const asker: Asker = { ownsFiles, answers: {}, cluster: 'lab', markersOf };
  return draftCommit(WHOLE_VIEW, await locateAt(rendered, checkout.git('rev-parse', 'HEAD'), cures, asker), asker);
}

it('does not let one namespace overwrite what another needs from the same manifest', async () => {
  const cures = [5, 5, 9].map((timeoutSeconds, index) => cure(`team-${index}`, { timeoutSeconds }));
  const { items, files } = await draft({ 'web.json': manifest() }, cures);
  expect(items.map(({ state }) => state)).toEqual(['ready', 'ready', 'left-out']);
  expect(JSON.parse(files[0].after)).toEqual(JSON.parse(manifest({ ...PROBE, timeoutSeconds: 5 })));
});

it('commits no secret', async () => {
  const exec = { command: ['mysqladmin', 'ping', '--password=hunter2'] };
  const { items, files } = await draft({ 'web.json': manifest() }, [cure('shop', { tcpSocket: undefined, exec })]);
  expect(items[0].notes[0]).toContain('holds a secret');
  expect(files).toEqual([]);
});

it('offers those who sign in no source whose values the cluster does not show them', async () => {
  const files = { 'dev.json': manifest(), 'prod.json': manifest({ ...PROBE, timeoutSeconds: 7 }) };
  const optionsFor = async (ownsFiles: boolean) =>
    (await draft(files, [cure('shop', { timeoutSeconds: 5 })], ownsFiles)).questions[0].options;
  expect(await optionsFor(true)).toEqual(['dev.json', 'prod.json']);
  expect(await optionsFor(false)).toEqual(['dev.json']);
});

it('asks about a single source, if another that might be it cannot be rendered', async () => {
  const files = { 'dev.json': manifest(), 'prod/kustomization.yaml': 'resources: [missing.yaml]\n' };
  const { items, questions } = await draft(files, [cure('shop', { timeoutSeconds: 5 })]);
  expect(questions[0].options).toEqual(['dev.json']);
  expect(items[0].notes[0]).toContain('Cannot render prod');
});

it('edits Terraform', async () => {
  const text = `resource "kubernetes_deployment_v1" "web" {
  metadata {
    name      = "web"
    namespace = "shop"
  }
  spec {
    template {
      spec {
        container {
          name = "app"
          liveness_probe {
            tcp_socket {
              port = 80
            }
            timeout_seconds = 1
          }
        }
      }
    }
  }
}
`;
  const { files } = await draft({ 'main.tf': text }, [cure('shop', { timeoutSeconds: 5 })]);
  expect(files[0].after).toBe(text.replace('timeout_seconds = 1', 'timeout_seconds = 5'));
});
