import { delimiter, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { tempTree } from '../../../../scripts/temp-tree';
import { loadClusterConfig } from './kubeconfig';

function kubeconfig({ name = 'prod', cluster = 'server: https://api.test', user = 'token: t' } = {}) {
  return `
current-context: ${name}
contexts: [{name: ${name}, context: {cluster: c, user: u, namespace: shop}}]
clusters: [{name: c, cluster: {${cluster}}}]
users: [{name: u, user: {${user}}}]`;
}

function load(text, options = {}) {
  return loadClusterConfig({ env: { HOME: tempTree({ '.kube/config': text }) }, ...options });
}

describe('loadClusterConfig', () => {
  it('resolves the current context of ~/.kube/config', () => {
    expect(load(kubeconfig())).toMatchObject({
      context: 'prod',
      namespace: 'shop',
      server: new URL('https://api.test'),
      user: { token: 't' },
      kubectlFlags: ['--context', 'prod'],
    });
  });

  it('merges the files of KUBECONFIG, where the first to set a name wins and empty or absent ones do no harm', () => {
    const folder = tempTree({ empty: '', a: kubeconfig(), b: kubeconfig({ name: 'test', user: 'token: other' }) });
    const env = { KUBECONFIG: ['absent', 'empty', 'a', 'b'].map((file) => join(folder, file)).join(delimiter) };
    expect(loadClusterConfig({ env }).context).toBe('prod');
    expect(loadClusterConfig({ env, context: 'test' })).toMatchObject({ context: 'test', user: { token: 't' } });
  });

  it('takes the first home that has a kubeconfig on Windows', () => {
    const folder = tempTree({
      'drive/.kube/config': kubeconfig(),
      'profile/.kube/config': kubeconfig({ name: 'test' }),
    });
    const homes = { HOME: folder, USERPROFILE: join(folder, 'profile') };
    const contextIn = (env) => loadClusterConfig({ env, platform: 'win32' }).context;
    expect(contextIn(homes)).toBe('test');
    expect(contextIn({ ...homes, HOMEDRIVE: folder, HOMEPATH: '/drive' })).toBe('prod');
  });

  it("resolves paths against the file's folder, and leaves a bare command to PATH", () => {
    const withCommand = (command) => kubeconfig({ user: `tokenFile: t, exec: {apiVersion: v1, command: ${command}}` });
    const folder = tempTree({ own: withCommand('./login'), global: withCommand('aws') });
    const userIn = (file) => loadClusterConfig({ kubeconfig: join(folder, file), env: {} }).user;
    expect(userIn('own')).toMatchObject({ tokenFile: join(folder, 't'), exec: { command: join(folder, 'login') } });
    expect(userIn('global').exec.command).toBe('aws');
  });

  it('reads unquoted numbers as text, and a variable without a value as empty', () => {
    const user = 'exec: {apiVersion: v1, command: aws, args: [--ttl, 900], env: [{name: A, value: null}]}';
    const config = load(kubeconfig({ name: '2024', user }));
    expect(config.context).toBe('2024');
    expect(config.user.exec.args).toEqual(['--ttl', '900']);
    expect(config.user.exec.env).toEqual([{ name: 'A' }]);
  });

  it("uses a pod's service account only when there is no context", () => {
    const serviceAccountFolder = tempTree({ token: 't', 'ca.crt': 'pem', namespace: 'tools\n' });
    const loadInPod = (files) => {
      const env = { HOME: tempTree(files), KUBERNETES_SERVICE_HOST: '2001:db8::1', KUBERNETES_SERVICE_PORT: '443' };
      return loadClusterConfig({ env, serviceAccountFolder });
    };
    expect(loadInPod({})).toMatchObject({ namespace: 'tools', server: new URL('https://[2001:db8::1]') });
    expect(loadInPod({ '.kube/config': kubeconfig() }).context).toBe('prod');
  });

  it.each([
    ['is prose', 'hello', /it is not a kubeconfig\.$/],
    ['has a syntax error', 'a: b\nusers: [token: "hunter2', /line 2/],
    ['has a stray alias', kubeconfig({ user: 'password: *hunter2' }), /alias \(\*\) has no anchor/],
    ['has a map for a token', kubeconfig({ user: 'token: {a: hunter2}' }), /users\.0\.user\.token is missing or/],
    ['has a nameless user', 'users: [{user: {token: hunter2}}]', /users\.0\.name is missing/],
    ['has an empty command', kubeconfig({ user: 'exec: {apiVersion: v1, command: ""}' }), /exec\.command is missing/],
    ['has no current context', kubeconfig().replace(/current.*/, ''), /no current context.*it has prod/],
    ['lacks its cluster', kubeconfig().replace(/clusters.*/, ''), /names the cluster "c"/],
    ['lacks its user', kubeconfig().replace(/users.*/, ''), /names the user "u"/],
    ['has no server', kubeconfig({ cluster: '' }), /no valid server address/],
    ['has a bad proxy', kubeconfig({ cluster: 'server: a.test, proxy-url: "me:hunter2@proxy"' }), /proxy-url/],
    ['names a lost file', kubeconfig({ cluster: 'server: a.test, certificate-authority: ca' }), /ca, .*no such file/],
  ])('says so, quoting no secret, when the file %s', (_, text, message) => {
    expect(() => load(text)).toThrow(message);
    expect(() => load(text)).not.toThrow('hunter2');
  });

  it('never falls back to localhost', () => {
    expect(() => loadClusterConfig({ env: { HOME: tempTree() } })).toThrow('There is no kubeconfig at ~/.kube/config');
  });
});
