import { describe, expect, it } from 'vitest';
import { hclFixture } from '@/fixtures/hcl';
import { tempTree } from '@/scripts/temp-tree';
import { FileSet } from './file-set';

const ORDERS = hclFixture('main.tf');
const [DEPLOYMENT, SERVICE] = ORDERS.split(/(?=resource "kubernetes_service)/);

async function workloadIn(files) {
  const { objectIndex } = await FileSet.open([tempTree(files)], []);
  expect(objectIndex.gaps).toEqual([]);
  return [...objectIndex.objects.values()].map(({ record }) => record).find(({ type }) => type === 'workload');
}

describe('expressions in HCL files', () => {
  it('leave counts unknown, and not at their defaults', async () => {
    const text = ORDERS.replace('container {', 'termination_grace_period_seconds = var.grace\ncontainer {');
    expect(await workloadIn({ 'main.tf': text })).toMatchObject({
      rollout: { replicas: null },
      template: { graceSeconds: NaN },
    });
  });

  it('may stand for all that is in a manifest', async () => {
    const manifest = '{ apiVersion = "apps/v1", kind = "StatefulSet", metadata = var.a, spec = var.b }';
    const { template } = await workloadIn({ 'a.tf': `resource "kubernetes_manifest" "a" { manifest = ${manifest} }` });
    expect(template.containers).toMatchObject([
      { name: '${var.b}', probes: { liveness: { timeoutSeconds: 'var.b' } } },
    ]);
  });

  const literal = (text, app) => text.replaceAll('local.labels', `{ app = "${app}" }`);
  it.each([
    ['the same expression', { 'a.tf': ORDERS }, true],
    ['the same expression in another module', { 'a/a.tf': DEPLOYMENT, 'b/b.tf': SERVICE }, false],
    ['another expression', { 'a.tf': DEPLOYMENT + SERVICE.replace('local.labels', 'var.other') }, false],
    ['a literal', { 'a.tf': DEPLOYMENT + literal(SERVICE, 'a') }, false],
    ['an unknown namespace', { 'a.tf': literal(DEPLOYMENT + SERVICE.replace('"shop"', 'var.ns'), 'a') }, false],
    ['other literals', { 'a.tf': literal(DEPLOYMENT, 'a') + literal(SERVICE, 'b') }, true],
  ])('in a selector, against %s', async (_, files, isKnown) => {
    expect((await workloadIn(files)).template.traits.labels !== null).toBe(isKnown);
  });
});
