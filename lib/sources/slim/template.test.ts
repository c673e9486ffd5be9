import { describe, expect, it } from 'vitest';
import { container } from '@/fixtures/manifests';
import { slimTemplate } from './template';

const slim = (fields, metadata) => slimTemplate({ metadata, spec: { containers: [container(fields)] } });

describe('slimTemplate', () => {
  it.each([
    ['web', undefined, true],
    ['web:latest', undefined, true],
    ['registry.example:5000/web', undefined, true],
    ['web:stable', 'Always', true],
    ['web:1.4', 'Always', true],
    ['web:stable', undefined, false],
    ['web:latest', 'IfNotPresent', false],
    ['web:v1.4.2-alpine', 'Always', false],
    ['web:sha-3f77fa2', 'Always', false],
    ['web:2026-03-14', 'Always', false],
    ['web:latest@sha256:abc', 'Always', false],
  ])('%s with pull policy %s floats: %s', (image, imagePullPolicy, floats) => {
    expect(slim({ image, imagePullPolicy }).floatingImages).toEqual(floats ? [image] : []);
  });

  it("counts an init container's image, and each image once", () => {
    const [web, tools] = [container({ image: 'web' }), container({ image: 'tools' })];
    const spec = { containers: [web], initContainers: [web, tools] };
    expect(slimTemplate({ spec }).floatingImages).toEqual(['web', 'tools']);
  });

  it("has a fingerprint that ignores probes and a ReplicaSet's label, but not env or annotations", () => {
    const { fingerprint } = slim();
    expect(slim({ livenessProbe: undefined }, { labels: { 'pod-template-hash': 'a' } }).fingerprint).toBe(fingerprint);
    expect(slim({ env: [{ name: 'A' }] }).fingerprint).not.toBe(fingerprint);
    expect(slim({}, { annotations: { restartedAt: 'now' } }).fingerprint).not.toBe(fingerprint);
  });
});
