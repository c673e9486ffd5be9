import { describe, expect, it } from 'vitest';
import { dump } from 'js-yaml';
import { checkoutOf, overlayFiles, withRenderers } from '@/fixtures/placement';
import { COMMANDS_WITH_SECRETS, unmarked } from '@/fixtures/secret-commands';
import { tempTree } from '@/scripts/temp-tree';
import { DEFAULT_POLICY } from '../../../audit/ensure';
import { fixFiles } from '../../../engine/files/fix-files';
import { setProbes } from '../../../engine/files/set-probes';

const CONFIG = { operators: [], ensure: DEFAULT_POLICY, audit: { rules: {} } };
const COMMANDS = [
  ...COMMANDS_WITH_SECRETS.map(unmarked),
  ['mysql', '-pZQ'],
  ['redis-cli', '-a', 'ZQ1', 'ping'],
  ['sh', '-c', `redis-cli -a '${'ZQ '.repeat(40)}ZQ' ping`],
];

const deployment = (command) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'db' },
  spec: { template: { spec: { containers: [{ name: 'db', image: 'db:1', livenessProbe: { exec: { command } } }] } } },
});
const yaml = (options) => (command) => dump(deployment(command), options);
/** A line for each item, and a line break at every third lone space, which may be inside quotes. */
const breakQuoted = (text) =>
  text.replace(/(?<=command: \[).*/, (list) =>
    list.replace(/(?<=,) |(?<=^(?:\S+ \S+ \S+ )*\S+ \S+ \S+) (?=\S)/g, `\n${' '.repeat(12)}`),
  );
const terraform = (command) =>
  `resource "kubernetes_manifest" "db" {\n  manifest = ${JSON.stringify(deployment(command), null, 2).replaceAll('${', '$$${')}\n}\n`;

describe('a diff', () => {
  const path = '/spec/template/spec/containers/0/livenessProbe/timeoutSeconds';
  const env = { op: 'add', path: '/spec/template/spec/containers/0/env', value: [{ name: 'PIN', value: '4711' }] };

  it.for([
    [`'${JSON.stringify([{ op: 'replace', path, value: 3 }, env])}'`, /^\+.*"value":9\},.*"value":\[masked\]$/m],
    [`|\n      - op: replace\n        path: ${path}\n        value: 3`, /^- +value: 3\n\+ +value: 9$/m],
  ])("shows a probe's number in the JSON patch %j", async ([patch, shown], context) => {
    await withRenderers(context);
    const { root } = checkoutOf(overlayFiles(`patches:\n  - target: {kind: Deployment}\n    patch: ${patch}\n`));
    const request = { workload: 'deployment/web', assignments: ['liveness.timeoutSeconds=9'] };
    const { fixed } = await setProbes({ paths: [`${root}/prod`], namespaces: [], write: false }, request, CONFIG);
    expect(fixed[0].diff.text).toMatch(shown);
    expect(fixed[0].diff.text).not.toContain('4711');
  });

  it.each([
    ['YAML', 'yaml', yaml({})],
    ['folded YAML', 'yaml', yaml({ lineWidth: 12 })],
    ['quoted YAML', 'yaml', (command) => breakQuoted(yaml({ flowLevel: 5, forceQuotes: true })(command))],
    ['JSON', 'json', (command) => JSON.stringify(deployment(command))],
    ['Terraform', 'tf', terraform],
  ])("holds no part of a command's secret in %s", async (_, extension, write) => {
    // A file for each, so that one command's secrets do not hide another's.
    const files = COMMANDS.map((command, index) => [
      `${index}.${extension}`,
      write(command).replace('db', `db${index}`),
    ]);
    const options = { paths: [tempTree(Object.fromEntries(files))], namespaces: [], write: false };
    const { fixed } = await fixFiles(options, { ensure: true, rules: [] }, CONFIG);
    const diffs = fixed.map(({ diff }) => diff.text).filter((text) => text.includes('[masked]'));
    expect(diffs.length).toBeGreaterThan(COMMANDS.length * 0.9);
    expect(fixed.flatMap(({ diff }) => diff.text.split('\n').slice(2)).filter((line) => line.includes('ZQ'))).toEqual(
      [],
    );
  });
});
