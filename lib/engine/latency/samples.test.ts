import { expect, it } from 'vitest';
import { sampleDigest } from './samples';

it('keeps a sample when a token is rotated, and not when the path changes', () => {
  const digestOf = (path, value) => {
    const liveness = { httpGet: { path, port: 8080, httpHeaders: [{ name: 'Authorization', value }] } };
    return sampleDigest({ image: 'web:1', probes: { liveness } }, 'liveness');
  };
  expect(digestOf('/healthz', 'Bearer one')).toBe(digestOf('/healthz', 'Bearer two'));
  expect(digestOf('/healthz', 'Bearer one')).not.toBe(digestOf('/ready', 'Bearer one'));
});
