import { describe, expect, it } from 'vitest';
import { runExecPlugin } from './exec-plugin';

const CONFIG = { server: new URL('https://api.test'), cluster: {} };

function run(exec, timeoutMs = 60_000) {
  const options = { signal: new AbortController().signal, timeoutMs };
  return runExecPlugin({ apiVersion: 'client.authentication.k8s.io/v1', ...exec }, CONFIG, options);
}

const shell = (script) => ({ command: 'sh', args: ['-c', script] });

describe('runExecPlugin', () => {
  it("resolves to the credential, having passed the kubeconfig's variables", async () => {
    const env = [{ name: 'PROFILE', value: 'prod' }, { name: 'EMPTY' }];
    const plugin = shell('printf \'{"status": {"token": "%s"}}\' "$PROFILE${EMPTY-unset}"');
    expect(await run({ ...plugin, env })).toEqual({ token: 'prod' });
  });

  it('gives up on a plugin that hangs', async () => {
    await expect(run({ command: 'sleep', args: ['600'] }, 50)).rejects.toThrow('sleep did not finish in 0.05 s');
  });

  it('passes on the install hint of a plugin that is missing', async () => {
    await expect(run({ command: '/nonexistent/kubelogin', installHint: 'Run\n  brew install it.\n' })).rejects.toThrow(
      'The login plugin kubelogin is not installed: Run brew install it.',
    );
  });

  it('quotes the last words of a plugin that fails, less its own variables', async () => {
    const plugin = shell('echo trying >&2; echo "$CLIENT was refused." >&2; exit 1');
    await expect(run({ ...plugin, env: [{ name: 'CLIENT', value: 'hunter2' }] })).rejects.toMatchObject({
      code: 'login-expired',
      message: 'The login plugin sh failed ("[masked] was refused"): log in again.',
    });
  });

  it.each(['hunter2', '{"status": {}}'])('does not quote the output %s, which is no credential', async (output) => {
    await expect(run(shell(`echo '${output}'`))).rejects.toMatchObject({
      message: 'The login plugin sh printed no credential.',
    });
  });
});
