import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { containersIn, probeTest } from '@/fixtures/scenes';
import { openFiles } from '../sources/files/files-source';
import { assess } from './assess';

async function verdictIn(name, context) {
  const path = fileURLToPath(new URL(`../../fixtures/dumps/${name}.json`, import.meta.url));
  const source = await openFiles([path], []);
  const app = containersIn(JSON.parse(readFileSync(path, 'utf8')).items).find(({ spec }) => spec.name === 'app');
  return assess(app, { now: source.now(), ...context })?.verdict;
}

const has = (words) => expect.stringContaining(words);
const startup = { probes: { startup: expect.any(Object) } };

describe('a failure in the words of a mesh, gRPC, a probe program or the kubelet', () => {
  it.each([
    ['linkerd-slow-start-502', { cause: 'slow-start', remedy: startup }],
    ['linkerd-wrong-port-502', { cause: 'wrong-port', remedy: { probes: { liveness: { httpGet: { port: 8080 } } } } }],
    ['linkerd-tcp-workaround', { cause: 'auth-required', remedy: null }],
    ['istio-unknown-port-name-400', { cause: 'wrong-port', remedy: { label: has('port 8080') } }],
    ['grpc-slow-start', { cause: 'slow-start', remedy: startup }],
    ['grpc-health-probe-own-timeout', { cause: 'timeout', remedy: null, advice: has('-rpc-timeout') }],
    ['exec-curl-slow-start', { cause: 'slow-start', remedy: startup }],
    ['exec-script-missing', { cause: 'exec-broken', quote: has('No such file or directory') }],
    ['exec-format-error', { cause: 'exec-broken' }],
    ['poststart-hook-fails', { cause: 'hook-failed', remedy: null }],
    ['restart-all-containers', { summary: has('another container of its pod'), remedy: null }],
    ['pod-level-memory-limit', { cause: 'oom', summary: has("its pod's memory limit of 128Mi") }],
  ])('%s', async (name, verdict) => {
    expect(await verdictIn(name)).toMatchObject(verdict);
  });

  it.each(['resize-restart-exit1', 'stale-errored-readiness'])('%s is no trouble', async (name) => {
    expect(await verdictIn(name)).toBeUndefined();
  });

  it('stays a wrong path after a test that is redirected to the 404', async () => {
    const test = probeTest(404, 0.1);
    test.samples[0].redirect = { to: '/login', followed: true };
    expect((await verdictIn('redirect-to-404', { tests: [test] })).cause).toBe('wrong-path');
  });
});
