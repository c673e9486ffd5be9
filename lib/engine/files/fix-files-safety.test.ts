import { readFileSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { deploymentText } from '@/fixtures/files';
import { checkResource } from '@/fixtures/health-checks';
import { tempTree } from '../../../scripts/temp-tree';
import { DEFAULT_POLICY } from '../../audit/ensure';
import { misspeltKey } from '../../audit/rules/validity/misspelt-key';
import { FileSet } from '../../sources/files/file-set';
import { fixFiles } from './fix-files';

const WEB = deploymentText('web');
const TCP = 'liveness_probe {\n tcp_socket { port = 80 }\n}';
const exec = (command) => `liveness_probe {\n exec {\n command = ${command}\n }\n}`;
const http = (type, inside) => `${type}_probe {\n http_get {\n port = 80\n ${inside}\n }\n}\n`;
const typed = (probes, name = 'web') =>
  `resource "kubernetes_deployment" "${name}" {\n metadata { name = "${name}" }\n spec {\n template {\n spec {\n container {\n name = "app"\n image = "x"\n ${probes}\n}\n}\n}\n}\n}\n`;
const manifest = (containers) =>
  `resource "kubernetes_manifest" "a" {\n manifest = {\n apiVersion = "apps/v1"\n kind = "Deployment"\n spec = { template = { spec = { containers = [${containers}] } } }\n }\n}\n`;
const probed = (probe) => manifest(`{ name = "a", image = "x", livenessProbe = ${probe} }`);

async function fix(files, write = true) {
  const root = tempTree(files);
  const report = await fixFiles(
    { paths: [root], namespaces: [], write },
    { ensure: true, rules: [] },
    { operators: [], ensure: DEFAULT_POLICY, audit: { rules: {} } },
  );
  return { ...report, text: readFileSync(join(root, Object.keys(files)[0]), 'utf8') };
}

const open = (files) => FileSet.open([tempTree(files)], []);
const containersIn = ({ objectIndex }) =>
  [...objectIndex.objects.values()].flatMap(({ record }) => record.template?.containers ?? []);

describe('copying a handler in Terraform', () => {
  const HEREDOC = '<<-EOT\n  ping ${var.host}\n  EOT';
  it.each([
    [typed(exec('var.cmd')), 'command = var.cmd'],
    [typed(exec('[var.cmd]')), 'command = [var.cmd]'],
    [typed(exec('concat(["a"], var.more)')), 'command = concat(["a"], var.more)'],
    [probed('{ exec = { command = var.cmd } }'), 'command = var.cmd'],
    [probed('{ httpGet = { port = 80, httpHeaders = var.headers } }'), 'httpHeaders = var.headers'],
    [typed(exec(`["sh", ${HEREDOC}\n]`)), HEREDOC],
    [typed(exec(`["sh", ${HEREDOC}\n]`)).replaceAll('\n', '\r\n'), `${HEREDOC}\n`.replaceAll('\n', '\r\n')],
  ])('writes an expression as it was written (%#)', async (before, copied) => {
    const { text, problems } = await fix({ 'a.tf': before });
    expect([problems, text.split(copied).length - 1]).toEqual([[], 2]);
  });

  it('refuses an escaped text that reads like an expression, and fixes the other resource', async () => {
    const unclear = typed(http('liveness', 'path = "/$${var.p}"') + http('readiness', 'path = "/${var.p}"'));
    const { text, problems, fixed } = await fix({ 'a.tf': unclear + typed(TCP, 'other') });
    expect([problems, fixed]).toMatchObject([[expect.stringContaining('escaped string')], [{ probes: 1 }]]);
    expect(text).toContain(unclear);
  });

  it('skips a dynamic liveness probe', async () => {
    const dynamic = 'dynamic "liveness_probe" {\n for_each = var.on\n content {\n tcp_socket { port = 80 }\n}\n}';
    expect(await fix({ 'a.tf': typed(dynamic) })).toMatchObject({
      fixed: [],
      skipped: [{ reason: expect.stringContaining('a dynamic block controls') }],
    });
  });
});

describe('what is passed over', () => {
  it('includes override files, whose resources get no probe', async () => {
    const files = {
      'a.tf': typed(TCP) + typed(TCP, 'other') + checkResource(),
      'b_override.tf': typed('') + checkResource('timeout_sec = 8'),
    };
    expect(await fix(files)).toMatchObject({
      fixed: [{ probes: 1 }],
      skipped: [{ subject: expect.stringContaining('/web/'), reason: expect.stringContaining('override') }],
      problems: [],
      notes: ['kubernetes_deployment.web', 'health_check'].map((address) =>
        expect.stringMatching(`${address}.*b_override.tf:\\d+: override files`),
      ),
    });
    expect((await open(files)).checks.byUid.size).toBe(1);
  });

  it('includes a manifest that is an expression, and no namesake in HCL', async () => {
    const decoded = '\nresource "kubernetes_manifest" "a" { manifest = yamldecode(var.a) }';
    const files = await open({ 'a.yaml': WEB, 'a/a.tf': typed(TCP), 'b.tf': decoded, 'c.tf': decoded });
    expect(containersIn(files)).toHaveLength(2);
    expect(files.objectIndex).toMatchObject({
      gaps: [],
      unread: [/b\.tf:2/, /c\.tf:2/].map((place) => ({ message: expect.stringMatching(place) })),
    });
  });
});

describe('secrets in files', () => {
  it('stay out of what stands for a container, a list or a probe', async () => {
    const merged = (secret) => `merge(local.base, { env = [{ name = "DB", value = "${secret}" }] })`;
    const files = await open({
      'a.tf': manifest(`${merged('SEKRET1')}, ${merged('SEKRET2')}`),
      'b.tf': probed('var.on ? { x = "SEKRET" } : null'),
      'c.tf': typed(exec('concat(["app", "SEKRET"], var.more)')),
    });
    expect(containersIn(files)).toHaveLength(4);
    expect(JSON.stringify(containersIn(files))).not.toContain('SEKRET');
  });

  const pod = (probe) =>
    `apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: a\n    image: x\n    livenessProbe:${probe}\n`;
  it.each([
    ['a.yaml', pod(' {tcpSocket: {port: 1}}\n    command: ["app", "--password", "SEKRET"]')],
    ['a.yaml', pod(' {tcpSocket: {port: 1}}\n    args: [redis-server, --requirepass, SEKRET]')],
    [
      'a.yaml',
      pod(
        '\n      httpGet:\n        port: 1\n        httpHeaders:\n        - name: Authorization\n          value: >-\n            Basic\n            SEKRET',
      ),
    ],
    [
      'a.tf',
      typed(
        http('liveness', 'http_header {\n name = "Authorization"\n value = "Basic ${base64encode("admin:SEKRET")}"\n}'),
      ),
    ],
    ['a.tf', typed(exec('concat([\n"app",\n"--password",\n"SEKRET",\n], var.more)'))],
  ])('stay out of the diff of %s (%#)', async (name, text) => {
    const { fixed } = await fix({ [name]: text }, false);
    expect(fixed[0].diff.text).toContain('[masked]');
    expect(fixed[0].diff.text).not.toContain('SEKRET');
  });
});

describe("Waypoint's dynamic blocks", () => {
  it.each([
    ['probe', { timeoutSeconds: 'var.each', tcpSocket: { port: 3000 } }],
    ['port', { timeoutSeconds: 5, tcpSocket: { port: '${var.each}' } }],
  ])('leave the %s unknown, and are not edited', async (type, liveness) => {
    const text = `app "a" {\n deploy {\n use "kubernetes" {\n pod {\n container {\n dynamic "${type}" {\n for_each = var.each\n content {}\n}\n}\n}\n}\n}\n}\n`;
    const files = await open({ 'waypoint.hcl': text });
    expect(containersIn(files)).toMatchObject([{ probes: { liveness } }]);
    const [{ entry }] = files.objectIndex.objects.values();
    const after = JSON.stringify(entry.manifest).replace(/"failureThreshold":[^,}]+/g, '"failureThreshold":9');
    expect(() => entry.edit(JSON.parse(after))).toThrow('line 6 is dynamic');
  });
});

describe('misspelt keys', () => {
  it.each([
    ['a.yaml', WEB.replace('livenessProbe', 'livenessprobe'), 'livenessprobe should be livenessProbe'],
    ['a.yaml', WEB.replace('timeoutSeconds', 'periodSecond'), 'periodSecond should be periodSeconds'],
    ['a.tf', probed('{ httpGet = { port = 1, paht = "/" } }'), 'paht should be path'],
    ['a.tf', typed(TCP.replace('{', '{\n period_secs = 1')), 'period_secs should be period_seconds'],
    ['a.tf', typed('readines_probe {}'), 'readines_probe should be readiness_probe'],
    ['a.tf', probed('{ tcpSocket = { port = 1, host = "a", protocol = "b" }, periodMilliseconds = 5 }'), null],
  ])('are named in %s only if they are near misses (%#)', async (name, text, clause) => {
    const [spec] = containersIn(await open({ [name]: text }));
    expect(misspeltKey.check({ container: { spec } })?.message ?? null).toBe(
      clause && `A misspelt key is rejected or ignored: ${clause}.`,
    );
  });
});

describe('a link in the folder', () => {
  it.each([
    ['to a file outside the checkout', 'outside/web.yaml', [], false],
    ['to a folder outside the checkout', 'outside', [], false],
    ['to a folder that is given too', 'outside', ['outside'], true],
    ['to elsewhere in the checkout', 'checkout/shared/web.yaml', [], true],
  ])('%s', async (_, target, more, isWritten) => {
    const top = tempTree({
      'checkout/.git/HEAD': '',
      'checkout/apps/notes.txt': '',
      'checkout/shared/web.yaml': WEB,
      'outside/web.yaml': WEB,
    });
    symlinkSync(join(top, target), join(top, 'checkout/apps', basename(target)));
    const { problems } = await fixFiles(
      { paths: ['checkout/apps', ...more].map((path) => join(top, path)), namespaces: [], write: true },
      { ensure: true, rules: [] },
      { operators: [], ensure: DEFAULT_POLICY, audit: { rules: {} } },
    );
    expect(problems).toEqual(isWritten ? [] : [expect.stringContaining('outside the checkout')]);
    expect(
      readFileSync(join(top, 'checkout/apps', basename(target), target === 'outside' ? 'web.yaml' : ''), 'utf8') !==
        WEB,
    ).toBe(isWritten);
  });
});
