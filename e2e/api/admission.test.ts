import { expect, it } from 'vitest';
import { ClusterWriter } from '../../lib/sources/cluster/cluster-writer';
import { onTestFinished } from '../../scripts/test-cleanup';
import { clientOf } from '../support/api-client';
import { idle, useNamespace } from './fixtures';
import { lab } from './shared-lab';

const namespace = useNamespace('admission', [idle('web')]);

it('reads a write whose admission webhook is down as rejected, and not as in doubt', async () => {
  await namespace.apply({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name: 'admission' },
    webhooks: [
      {
        name: 'policy.example.com',
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        clientConfig: { service: { namespace: namespace.name, name: 'absent' } },
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace.name } },
        rules: [{ apiGroups: ['apps'], apiVersions: ['v1'], operations: ['UPDATE'], resources: ['deployments'] }],
      },
    ],
  });
  onTestFinished(async () => void (await lab.kubectl(['delete', 'validatingwebhookconfiguration', 'admission'])));
  const writer = new ClusterWriter(clientOf(lab.kubeconfig()));
  const target = { apiVersion: 'apps/v1', kind: 'Deployment', namespace: namespace.name, name: 'web' };
  const operations = [{ op: 'add', path: '/spec/minReadySeconds', value: 1 }];
  await expect
    .poll(() => writer.patch(target, operations, { dryRun: false }).catch((error) => `${error.code}: ${error.message}`))
    .toMatch(/^rejected: .*failed calling webhook "policy.example.com"/);
});
