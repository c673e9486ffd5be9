import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { loadAll } from 'js-yaml';
import { containersIn } from '@/fixtures/scenes';
import { auditContainer } from './audit';
import { NOTHING_OBSERVED } from './observed';

const DATA = new URL('../../../shared/data/', import.meta.url);
const PORT_RULES = ['port-name-unknown', 'port-undeclared'];

/** The rules that response each check of a peer. */
const RESPONSE_LABELS = {
  'Pod Probes': ['no-readiness'],
  'Pod Probes Identical': ['same-as-readiness'],
  'liveness-port': PORT_RULES,
  'readiness-port': PORT_RULES,
  'startup-port': PORT_RULES,
  'no-liveness-probe': ['no-liveness', 'no-probes'],
  livenessProbeMissing: ['no-liveness', 'no-probes'],
  'no-readiness-probe': ['no-readiness', 'ungated-rollout', 'no-probes'],
  readinessProbeMissing: ['no-readiness', 'ungated-rollout', 'no-probes'],
};

/** The files whose verdict no rule shares. One that is added here needs its reason in the rule's `differs`. */
const DISAGREEMENTS = [];

function needData(skip) {
  if (existsSync(DATA)) return;
  const note = 'Skipped: ../shared/data is not beside this repository.';
  console.warn(note);
  skip(note);
}

const read = (path) => readFileSync(new URL(path, DATA), 'utf8');

/** Some of the peers' files leave names out, or repeat them. */
function findingsIn(path, { rename = false } = {}) {
  const objects = loadAll(read(path)).flatMap((document) => document ?? []);
  const named = objects.map((each, index) =>
    rename ? { ...each, metadata: { ...each.metadata, name: `n${index}` } } : each,
  );
  return containersIn(named).flatMap((container) =>
    auditContainer(container, NOTHING_OBSERVED, { rules: {} }).map((finding) => ({ ...finding, container })),
  );
}

it("agrees with the peers' verdicts", ({ skip }) => {
  needData(skip);
  const disagreements = Object.entries(JSON.parse(read('peer-cases/verdicts.json'))).filter(([file, verdicts]) => {
    const findings = findingsIn(`peer-cases/${file}`, { rename: true });
    return verdicts.expect.some(({ check, fires, reports }) => {
      const found = findings.filter(({ rule }) => RESPONSE_LABELS[check].includes(rule));
      const ours = found.map(({ container }) => `${container.workload.ref.kind} ${container.spec.name}`);
      const theirs = reports?.map(({ kind, container }) => `${kind} ${container}`);
      return theirs ? ours.sort().join() !== theirs.sort().join() : fires !== found.length > 0;
    });
  });
  expect(disagreements.map(([file]) => file)).toEqual(DISAGREEMENTS);
});

it('finds nothing critical, and few warnings, in well-kept manifests', ({ skip }) => {
  needData(skip);
  const files = readdirSync(new URL('manifests/', DATA)).filter((name) => name.endsWith('.yaml'));
  const serious = files
    .flatMap((name) => findingsIn(`manifests/${name}`))
    .filter(({ severity }) => severity !== 'info');
  expect(
    serious.map(({ severity, rule, container }) => `${severity} ${rule} ${container.workload.ref.name}`).sort(),
  ).toEqual([
    'warning no-readiness argocd-applicationset-controller',
    'warning no-readiness argocd-dex-server',
    'warning no-readiness longhorn-ui',
    'warning same-as-readiness cnpg-controller-manager',
    'warning same-as-readiness frontend',
    'warning short-stall-kills argocd-redis-ha-haproxy',
    'warning short-stall-kills emailservice',
    'warning short-stall-kills recommendationservice',
  ]);
});
