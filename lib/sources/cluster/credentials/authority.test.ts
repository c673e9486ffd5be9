import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { clientOf } from '@/e2e/support/api-client';
import { serveWithChain } from '@/e2e/support/certificate-chain';
import { tempTree } from '@/scripts/temp-tree';
import { onTestFinished } from '@/scripts/test-cleanup';

async function askTrusting(authority, settings = {}) {
  const server = await serveWithChain((_, response) => response.end('ok'));
  const cluster = { server: server.url, 'certificate-authority-data': server[authority], ...settings };
  const config = JSON.stringify({
    'current-context': 'prod',
    contexts: [{ name: 'prod', context: { cluster: 'c' } }],
    clusters: [{ name: 'c', cluster }],
  });
  return clientOf(join(tempTree({ config }), 'config')).text({ path: '/version' });
}

describe("a kubeconfig's certificate authority", () => {
  it.each(['root', 'intermediate'])('may be the %s certificate', async (authority) => {
    expect(await askTrusting(authority)).toBe('ok');
  });

  it('may be an intermediate certificate behind a proxy', async () => {
    const proxy = createServer().on('connect', ({ url }, socket) => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      pipeline(socket, connect(Number(url.split(':')[1]), '127.0.0.1'), socket, () => {});
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close());
    expect(await askTrusting('intermediate', { 'proxy-url': `http://127.0.0.1:${proxy.address().port}` })).toBe('ok');
  });

  it('does not vouch for what another intermediate of its root has signed', async () => {
    await expect(askTrusting('sibling')).rejects.toThrow("not signed by the kubeconfig's certificate authority");
  });
});
