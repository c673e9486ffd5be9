import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { tempTree } from '@/scripts/temp-tree';
import { onTestFinished } from '@/scripts/test-cleanup';
import { prometheusReader } from './prometheus';

const PODS = [{ ref: { apiVersion: 'v1', kind: 'Pod', namespace: 'shop', name: 'a', uid: 'uid-a' }, node: 'n' }];
const vector = (result: unknown[] = []) =>
  JSON.stringify({ status: 'success', data: { resultType: 'vector', result } });

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

describe('prometheusReader', () => {
  it.each(['localhost:9090', 'ftp://ann:hunter2@localhost', 'http://localhost:1/hunter2@localhost', ''])(
    'refuses the address %j without repeating it',
    (url) => {
      const refusal = { code: 'bad-source', message: expect.not.stringContaining('hunter2') };
      expect(() => prometheusReader(url)).toThrow(expect.objectContaining(refusal));
    },
  );

  it('posts four queries under the path, with the login as Basic authentication, and none for no pods', async () => {
    const seen: unknown[] = [];
    const host = await serve(({ method, url, headers }, response) => {
      seen.push([method, url, headers.authorization]);
      response.end(vector());
    });
    const reader = prometheusReader(`http://ann:p%2Fw@${host}/prom/`);
    await reader.read([]);
    await reader.read(PODS);
    expect(seen).toEqual(Array(4).fill(['POST', '/prom/api/v1/query', `Basic ${btoa('ann:p/w')}`]));
  });

  it('takes the password from a file, anew for each read, or else from the URL or the variable', async () => {
    const seen = new Set();
    const host = await serve(({ headers }, response) => {
      seen.add(atob(headers.authorization.slice('Basic '.length)));
      response.end(vector());
    });
    const [file, variable] = [join(tempTree({ password: 'first %2F \n' }), 'password'), 'variable\n'];
    const reader = prometheusReader(`http://ann:url@${host}`, { password: { file, variable } });
    await reader.read(PODS);
    writeFileSync(file, 'second');
    await reader.read(PODS);
    await prometheusReader(`http://ann:url@${host}`, { password: { variable } }).read(PODS);
    await prometheusReader(`http://ann@${host}`, { password: { variable } }).read(PODS);
    expect([...seen]).toEqual(['ann:first %2F ', 'ann:second', 'ann:url', 'ann:variable']);
  });

  it('refuses at once a password file that is missing or empty, and a password with no user', () => {
    const folder = tempTree({ empty: '\n' });
    const opening = (user, password) => () => prometheusReader(`http://${user}localhost`, { password });
    expect(opening('ann@', { file: join(folder, 'hunter2') })).toThrow(/names cannot be read \(ENOENT\)\.$/);
    expect(opening('ann@', { file: join(folder, 'empty') })).toThrow('is empty');
    expect(opening('', { variable: 'hunter2' })).toThrow('a password but no user');
  });

  it('sends the token from a file, anew for each read, or else from the variable, and the tenant', async () => {
    const seen = new Set();
    const host = await serve(({ headers }, response) => {
      seen.add([headers.authorization, headers['x-scope-orgid'], headers['thanos-tenant']].join());
      response.end(vector());
    });
    const [file, variable] = [join(tempTree({ token: '\uFEFFfirst\r\n' }), 'token'), 'variable\n'];
    const reader = prometheusReader(`http://${host}`, { token: { file, variable }, tenant: 'a|b' });
    await reader.read(PODS);
    writeFileSync(file, 'second');
    await reader.read(PODS);
    await prometheusReader(`http://${host}`, { token: { variable } }).read(PODS);
    expect([...seen]).toEqual(['Bearer first,a|b,a|b', 'Bearer second,a|b,a|b', 'Bearer variable,,']);
  });

  it.each([
    ['', { token: { variable: 'Bearer hunter2' } }, /one word/],
    ['', { token: { variable: 'hunter2\nX-Other: 1' } }, /one word/],
    ['', { token: { file: 'hunter2' } }, /token-file names cannot be read/],
    ['ann@', { token: { variable: 'hunter2' } }, /both a user and a token/],
    ['', { tenant: 'a\nb' }, /tenant must be one word/],
  ])('refuses at once %s%j, without repeating it', (user, access, message) => {
    const opening = () => prometheusReader(`http://${user}localhost`, access);
    expect(opening).toThrow(message);
    expect(opening).not.toThrow('hunter2');
  });

  it('neither takes the token across a redirect nor quotes it', async () => {
    const elsewhere = vi.fn((_request, response) => response.end(vector()));
    const Location = `http://${await serve(elsewhere)}/api/v1/query`;
    const read = async (listener: RequestListener) =>
      prometheusReader(`http://${await serve(listener)}`, { token: { variable: 'hunter22' } }).read(PODS);
    await expect(read((_request, response) => response.writeHead(307, { Location }).end())).rejects.toThrow('redirect');
    expect(elsewhere).not.toHaveBeenCalled();
    const quoting = read((_request, response) => response.end('{"status":"error","error":"no hunter22 here"}'));
    await expect(quoting).rejects.toThrow('no [masked] here');
  });

  it('takes NaN for unknown', async () => {
    const metric = { namespace: 'shop', pod: 'a', container: 'app' };
    const host = await serve((_request, response) => response.end(vector([{ metric, value: [0, 'NaN'] }])));
    expect(await prometheusReader(`http://${host}`).read(PODS)).toEqual(new Map());
  });

  it.each([
    [401, '', 'forbidden', /user in its URL, and the password/],
    [307, '', 'bad-source', /redirect/],
    [502, 'Bad Gateway', 'unreachable', /HTTP 502/],
    [200, '{"status":"success"}', 'bad-source', /did not return a Prometheus response/],
    [422, '{"status":"error","error":"no hunter2 here"}', 'rejected', /no \[masked\] here/],
  ])('explains HTTP %i', async (status, body, code, message) => {
    const host = await serve((_request, response) => response.writeHead(status, { Location: '/login' }).end(body));
    const error = await prometheusReader(`http://ann:hunter2@${host}`)
      .read(PODS)
      .catch((thrown) => thrown);
    expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
    expect(error.message).not.toContain('hunter2');
  });

  it('takes a partial result for the present, but not for the past', async () => {
    const warned = async (warning) => {
      const body = JSON.stringify({ ...JSON.parse(vector()), warnings: [warning] });
      return prometheusReader(`http://${await serve((_request, response) => response.end(body))}`);
    };
    const readPast = ({ totals }) => totals.readBetween([{ namespace: 'shop', pattern: 'a' }], 1000, 2000);
    const partial = await warned('receive series from store-0: connection refused');
    expect(await partial.read(PODS)).toEqual(new Map());
    await expect(readPast(partial)).rejects.toThrow('returned a partial result: receive series from store-0');
    expect(await readPast(await warned('PromQL info: metric might not be a counter'))).toEqual(new Map());
  });

  it('stops reading an answer that is too large', async () => {
    const host = await serve((_request, response) => response.write(Buffer.alloc(17 * 2 ** 20)));
    await expect(prometheusReader(`http://${host}`).read(PODS)).rejects.toMatchObject({ code: 'too-large' });
  });

  it('gives up on an answer that never ends', async () => {
    const timeout = AbortSignal.timeout.bind(AbortSignal);
    const hurried = vi.spyOn(AbortSignal, 'timeout').mockImplementation(() => timeout(100));
    onTestFinished(() => hurried.mockRestore());
    const host = await serve((_request, response) => response.write('{'));
    await expect(prometheusReader(`http://${host}`).read(PODS)).rejects.toThrow('does not respond within 10 s');
  });
});
