import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { tempTree } from '../../scripts/temp-tree';
import { onTestFinished } from '../../scripts/test-cleanup';

const NEW_CERTIFICATE = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes';

/** HTTPS on loopback for one test, signed by `intermediate`, which `root` signed, as it did `sibling`. All in base64. */
export async function serveWithChain(listener: RequestListener) {
  const cwd = tempTree();
  const issue = (name: string, flags = '') => {
    const args = `${NEW_CERTIFICATE} -subj /CN=${name} -keyout ${name}.key -out ${name}.crt ${flags}`;
    execFileSync('openssl', args.trim().split(' '), { cwd, stdio: 'pipe' });
    return readFileSync(join(cwd, `${name}.crt`));
  };
  const by = (name: string) => `-CA ${name}.crt -CAkey ${name}.key`;
  const root = issue('root');
  const [intermediate, sibling] = [issue('intermediate', by('root')), issue('sibling', by('root'))];
  const leaf = issue('server', `${by('intermediate')} -addext subjectAltName=IP:127.0.0.1`);
  const tls = { key: readFileSync(join(cwd, 'server.key')), cert: Buffer.concat([leaf, intermediate]) };
  const server = createServer(tls, listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return {
    url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    root: root.toString('base64'),
    intermediate: intermediate.toString('base64'),
    sibling: sibling.toString('base64'),
  };
}
