import { describe, expect, it } from 'vitest';
import { ApiError, networkError, retryAfterIn } from './api-error';

describe('ApiError', () => {
  it.each([
    [401, 'login-expired'],
    [403, 'forbidden'],
    [404, 'not-found'],
    [409, 'conflict'],
    [422, 'rejected'],
    [302, 'unreachable'],
    [429, 'unreachable'],
    [503, 'unreachable'],
  ])('reads status %i as %s', (status, code) => {
    expect(new ApiError(status, {}, 'prod').code).toBe(code);
  });

  it("reads a ValidatingAdmissionPolicy's Unauthorized as a rejection", () => {
    const message = `deployments.apps "web" is forbidden: ValidatingAdmissionPolicy 'p' with binding 'b' denied request: no`;
    expect(new ApiError(401, { message }, 'prod').code).toBe('rejected');
  });

  it.each([
    ['core.PodSpec{Env:[]core.EnvVar{core.EnvVar{Name:"A", Value:"hunter2"}}}: immutable', '(…): immutable'],
    ['{"env":[{"name":"A",\n"value":"hunter2"}]}: immutable', '(…): immutable'],
    ['"map[env:[map[name:A value:hunter2]]]": unknown field', '(…): unknown field'],
    ['["login","hunter2"]: too long', '(…): too long'],
    ['{"env":[{"name":"A","value":"hunter2', '(…)'],
  ])('cuts the quoted structure out of %j', (quote, rest) => {
    const { message } = new ApiError(422, { message: `spec: Invalid value: ${quote}` }, 'prod');
    expect(message).toBe(`The cluster rejected it: spec: Invalid value: ${rest}.`);
  });

  it.each(['env[0].value', 'args[1]', 'livenessProbe.exec.command[2]'])('cuts the quoted value of %s', (field) => {
    const { message } = new ApiError(422, { message: `app.${field}: Invalid value: "hun\\"ter2": no` }, 'prod');
    expect(message).toBe(`The cluster rejected it: app.${field}: Invalid value: (…): no.`);
  });

  it('keeps the field, the value and the rule of an ordinary rejection', () => {
    const said = 'spec.containers[0].livenessProbe.httpGet.port: Invalid value: "a_b": must be a port name';
    expect(new ApiError(422, { message: said }, 'prod').message).toBe(`The cluster rejected it: ${said}.`);
  });
});

describe('Retry-After', () => {
  it.each([
    ['7', 7000],
    ['Sat, 01 Jan 2000 00:00:09 GMT', 9000],
    ['Fri, 31 Dec 1999 23:00:00 GMT', 0],
    ['99999999999', 120_000],
    ['-3', 0],
    ['soon', 0],
    [undefined, 0],
  ])('of %j is a wait of %i ms', (value, waitMs) => {
    const headers = { 'retry-after': value, date: 'Sat, 01 Jan 2000 00:00:00 GMT' };
    expect(new ApiError(429, {}, 'prod', retryAfterIn(headers)).retryAfterMs).toBe(waitMs);
  });

  it('is read from the Status where an error comes within a watch', () => {
    expect(new ApiError(429, { details: { retryAfterSeconds: 4 } }, 'prod').retryAfterMs).toBe(4000);
  });
});

describe('networkError', () => {
  it.each([
    [{ code: 'ENOTFOUND' }, 'its name does not resolve'],
    [{ code: 'CERT_HAS_EXPIRED' }, 'its certificate has expired'],
    [{ code: 'ERR_TLS_CERT_ALTNAME_INVALID' }, 'its certificate is for another name'],
    [
      { code: 'DEPTH_ZERO_SELF_SIGNED_CERT' },
      "its certificate is not signed by the kubeconfig's certificate authority",
    ],
    [new SyntaxError('Unexpected token <'), 'its response is not Kubernetes JSON'],
  ])("puts %o into words, without the address's password", (cause, why) => {
    const { message } = networkError(cause, 'prod', new URL('https://me:hunter2@api.test:6443/k8s'));
    expect(message).toBe(`Cannot reach the cluster "prod" at https://api.test:6443: ${why}.`);
  });
});
