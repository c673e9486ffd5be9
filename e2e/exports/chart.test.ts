import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { load } from 'js-yaml';
import { groupKindOf } from '../../lib/model/kubernetes/records';
import { OPERATORS } from '../../lib/owners/operator-registry';
import { loadConfig } from '../../lib/config/config';
import { RELATED_KINDS, KINDS, optionalKinds } from '../../lib/sources/kinds';
import packageJson from '../../package.json';
import { runCli } from '../cli/fixtures';
import { runProgram } from '../../lab/run-program';
import { CHART, valueFlags } from '../support/chart';
import { documentsIn, FETCHING, folderOf, toolFor } from './tools';

const PROXY = { existingSecret: 'secrets', signIn: { proxy: {} } };
const EVERYTHING = {
  url: 'https://probedeck.example.com',
  existingSecret: 'secrets',
  signIn: { oidc: { issuer: 'https://login.example.com', clientId: 'probedeck' } },
  writes: { enabled: true },
  impersonation: { enabled: true, users: ['ann@example.com'] },
  ingress: { enabled: true, tlsSecret: 'tls' },
  serviceMonitor: { enabled: true },
  config: { rules: { 'no-drain': 'off' }, offerContexts: 'home' },
};

const helm = async (context, command, values = {}, major = 3) =>
  runProgram(await toolFor(context, `helm ${major}`), [...command, CHART, ...valueFlags(values)], {
    env: { HOME: folderOf([]) },
  });
const render = (context, values) => helm(context, ['template', 'probedeck'], values);
const rulesIn = (text) => documentsIn(text).flatMap((object) => object?.rules ?? []);
const verbsIn = (text) => [...new Set(rulesIn(text).flatMap(({ verbs }) => verbs))].sort();

function pluralOf(kind: string): string {
  return kind.toLowerCase().replace(/(s|ch)$/, '$1e') + 's';
}

describe('the chart', FETCHING, () => {
  it.for([3, 4])('passes the lint of Helm %i', async (major, context) => {
    expect(await helm(context, ['lint', '--strict'], EVERYTHING, major)).toContain('0 chart(s) failed');
  });

  it("has the package's version", () => {
    expect(load(readFileSync(join(CHART, 'Chart.yaml'), 'utf8')).appVersion).toBe(packageJson.version);
  });

  it('has probes that pass the audit, and a config that loads', async (context) => {
    const input = await render(context, EVERYTHING);
    const { status, stdout } = await runCli(['audit', '-f', '-', '--fail-on', 'info', '-o', 'json'], { input }).ended;
    expect([status, JSON.parse(stdout)]).toMatchObject([0, { containers: [{ name: 'probedeck' }], findings: [] }]);

    const text = documentsIn(input).find(({ kind }) => kind === 'ConfigMap').data['config.yaml'];
    expect(await loadConfig(join(folderOf([{ name: 'file', text }]), 'file'))).toMatchObject({
      url: new URL(EVERYTHING.url),
      signIn: { method: 'oidc', clientId: 'probedeck' },
      audit: { rules: EVERYTHING.config.rules },
      offerContexts: 'home',
    });
  });

  it('may read each kind that Probedeck watches and no other, and by default writes nothing', async (context) => {
    const text = await render(context);
    const watched = [...[...KINDS, ...RELATED_KINDS].map(groupKindOf), ...optionalKinds(OPERATORS)];
    const granted = rulesIn(text)
      .filter(({ verbs }) => verbs.includes('watch'))
      .flatMap(({ apiGroups: [group], resources }) => resources.map((resource) => `${group}/${resource}`));
    expect(granted.sort()).toEqual(
      ['/nodes', ...watched.map(({ group, kind }) => `${group}/${pluralOf(kind)}`)].sort(),
    );
    expect(verbsIn(text)).toEqual(['get', 'list', 'watch']);
  });

  it.for([
    ['probeTests', 'pods/proxy', ['get']],
    ['portForwardTests', 'pods/portforward', ['get', 'create']],
    ['execTests', 'pods/exec', ['get', 'create']],
  ] as const)('with writes.%s, adds %s and no other way into a pod', async ([value, resource, verbs], context) => {
    const rules = rulesIn(await render(context, { writes: { enabled: true, [value]: true } }));
    expect(rules.filter(({ resources }) => resources.some((name) => /^pods\/(?!log)/.test(name)))).toEqual([
      { apiGroups: [''], resources: [resource], verbs },
    ]);
  });

  it('with sign-in, may impersonate only those named, and cannot write as itself', async (context) => {
    const rules = rulesIn(await render(context, EVERYTHING));
    expect(rules.filter(({ verbs }) => verbs.some((verb) => !['get', 'list', 'watch'].includes(verb)))).toMatchObject([
      { resources: ['localsubjectaccessreviews'] },
      { resources: ['subjectaccessreviews'] },
      { resources: ['users'], verbs: ['impersonate'], resourceNames: ['probedeck:ann@example.com'] },
    ]);
    expect(rules.flatMap(({ resources }) => resources).filter((name) => name.startsWith('pods/'))).toEqual([
      'pods/log',
    ]);
  });

  it('can leave its account without rights, for a kubeconfig that has its own', async (context) => {
    const text = await render(context, { ...EVERYTHING, kubeconfigSecret: 'clusters', rbac: { create: false } });
    const kinds = documentsIn(text).map((object) => object?.kind);
    expect(kinds.filter((kind) => /Role|Account/.test(kind))).toEqual(['ServiceAccount']);
  });

  it("takes Prometheus's password from the Secret", async (context) => {
    const text = await render(context, { existingSecret: 'secrets', prometheus: 'https://ann@metrics.example:9090' });
    const [{ args, env }] = documentsIn(text).find(({ kind }) => kind === 'Deployment').spec.template.spec.containers;
    expect(args).toContain('--prometheus=https://ann@metrics.example:9090');
    const name = 'PROBEDECK_PROMETHEUS_PASSWORD';
    expect(env).toContainEqual({ name, valueFrom: { secretKeyRef: { name: 'secrets', key: name, optional: true } } });
  });

  it("passes on Prometheus's token and tenant", async (context) => {
    const prometheus = {
      prometheus: 'https://metrics.example',
      prometheusTenant: 'a|b',
      prometheusTokenFile: '/token',
    };
    const text = await render(context, { existingSecret: 'secrets', ...prometheus });
    const [{ args, env }] = documentsIn(text).find(({ kind }) => kind === 'Deployment').spec.template.spec.containers;
    expect(args.slice(-2)).toEqual(['--prometheus-tenant=a|b', '--prometheus-token-file=/token']);
    const name = 'PROBEDECK_PROMETHEUS_TOKEN';
    expect(env).toContainEqual({ name, valueFrom: { secretKeyRef: { name: 'secrets', key: name, optional: true } } });
  });

  it("moves a password in Prometheus's URL to a Secret, and out of the pod's arguments", async (context) => {
    const text = await render(context, { prometheus: 'https://ann:hunter%2F2@+$1%z@metrics.example:9090/prom' });
    expect(text).not.toContain('hunter');
    const { containers, volumes } = documentsIn(text).find(({ kind }) => kind === 'Deployment').spec.template.spec;
    const { metadata, data } = documentsIn(text).find((object) => object?.data?.password);
    expect(atob(data.password)).toBe('hunter/2@+$1%z');
    const volume = volumes.find(({ secret }) => secret?.secretName === metadata.name);
    const { mountPath } = containers[0].volumeMounts.find(({ name }) => name === volume.name);
    expect(containers[0].args.slice(-2)).toEqual([
      '--prometheus=https://ann@metrics.example:9090/prom',
      `--prometheus-password-file=${mountPath}/password`,
    ]);
  });

  it.for([
    [{ write: { enabled: true } }, /'?write'? (is )?not allowed/],
    [{ writes: { execTests: true } }, /need writes.enabled/],
    [{ namespaces: ['Shop'] }, /namespaces/],
    [{ ingress: { enabled: true } }, /ingress.enabled needs url/],
    [{ signIn: { proxy: {} } }, /need existingSecret/],
    [{ ...PROXY, signIn: { prefix: 'a:' } }, /exactly one of oidc and proxy/],
    [{ ...PROXY, signIn: { proxy: {}, prefix: '' } }, /signIn.prefix must be/],
    [{ ...PROXY, writes: { enabled: true } }, /writes.enabled needs impersonation.enabled/],
    [{ impersonation: { enabled: true, users: ['ann'] } }, /needs signIn/],
    [{ ...PROXY, impersonation: { enabled: true, groups: ['sre'] } }, /List the users/],
    [{ ...PROXY, impersonation: { enabled: true, users: ['system:admin'] } }, /cannot name "system:admin"/],
  ])('refuses %j', async ([values, reason], context) => {
    await toolFor(context, 'helm 3');
    await expect(render(context, values)).rejects.toThrow(reason);
  });
});
