import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { onTestFinished } from '../../scripts/test-cleanup';
import { lab } from './shared-lab';

/** An HTTP proxy, for one test, whose every tunnel leads to the lab. `targets` are those that were asked for. */
export async function startConnectProxy(): Promise<{ url: string; targets: Set<string | undefined> }> {
  const targets = new Set<string | undefined>();
  const proxy = createServer().on('connect', ({ url }, socket) => {
    targets.add(url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(lab.port, '127.0.0.1'), socket, () => {});
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  return { url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`, targets };
}
