import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { container, event, HTTP_PROBE, pod, recordOf, workload } from '@/fixtures/manifests';
import { workloadKey } from '../../inventory/identity';
import { SEVERITIES } from '../../model/api/audit';
import { countSeverities, isOpen } from '../../model/api/audit-report';
import { naturalOrder, SORT_KEYS, SORT_ORDERS, TROUBLE_FILTERS } from '../../model/api/container-query';
import { sumOf } from '../../model/text/format';
import { mapProbeTypes } from '../../model/probe/probe';
import { groupBy } from '../../model/collections/some';
import { TROUBLES } from '../../model/api/verdict';
import { AuditService } from '../services/audit-service';
import { ContainerIndex } from './container-index';
import { ContainerCounts } from './container-counts';
import { loadConfig } from '../../config/config';
import { Auditor } from './auditor';
import { FindingIndex } from './finding-index';
import { compareValues, ContainerSearch } from './container-search';

const NOW = Date.parse('2026-01-01T12:00:00Z');
const NAMESPACES = ['a', 'a-b', 'c'];
const EVERYONE = { canSee: () => true };
const config = await loadConfig(undefined, { XDG_CONFIG_HOME: '/nonexistent' });
const { signal } = new AbortController();
const ago = (seconds) => new Date(NOW - seconds * 1000).toISOString();

function setUp() {
  const source = { key: 'test', status: () => ({ synced: true }), now: () => NOW, locate: () => null };
  const onRecords = vi.fn();
  const containers = new ContainerIndex({ source, config, evidence: { of: () => ({}) }, onRecords, onChange() {} });
  const [search, counts, rows] = [new ContainerSearch(), new ContainerCounts(), new Set()];
  for (const derived of [search, counts, rows]) containers.keep(derived);
  const auditor = new Auditor(config, containers, { tuningOf: () => null });
  const findings = containers.keep(new FindingIndex(auditor));
  const audit = new AuditService({ source, index: containers, findings });
  return { containers, source, search, counts, rows, onRecords, auditor, findings, audit };
}

const TEMPLATES = [
  [container()],
  [container({ readinessProbe: HTTP_PROBE }), container({ name: 'proxy', livenessProbe: undefined })],
  [container({ livenessProbe: { tcpSocket: { port: 'none' } } }), container({ image: 'twin' })],
];

/** A Deployment or StatefulSet, one of its pods, or an event about that pod. */
function manifestOf({ index, part, variant, restarts }) {
  const namespace = NAMESPACES[index % NAMESPACES.length];
  const annotations = restarts === 1 ? { 'probedeck.io/silence.no-readiness': 'Known' } : {};
  const containers = TEMPLATES[variant];
  const kind = index % 2 ? 'StatefulSet' : 'Deployment';
  const metadata = { namespace, annotations, uid: `uid-${index}` };
  const owner = workload(kind, `web-${index >> 1}`, { containers, metadata });
  const recoveredFor = variant === 1 ? 200 : 0;
  const before = (seconds) => ago(seconds + recoveredFor);
  const lastState = { terminated: { exitCode: 137, startedAt: before(90), finishedAt: before(40 + restarts) } };
  const running = { name: 'app', ready: restarts < 2, state: { running: { startedAt: before(30) } } };
  const status = { containerStatuses: [{ ...running, restartCount: restarts, ...(restarts > 0 && { lastState }) }] };
  const replica = pod(`pod-${index}-${part % 2}`, { owner, containers, status, metadata: { namespace } });
  return [owner, replica, replica, { ...event(`event-${index}`, replica, 'app'), lastTimestamp: ago(45) }][part];
}

const maybe = (...values) => fc.constantFrom(undefined, undefined, undefined, ...values);
const anyWrite = fc.record({
  index: fc.nat(5),
  part: fc.nat(3),
  variant: fc.nat(2),
  restarts: fc.nat(3),
  remove: maybe(true),
});
const anyViewer = fc.subarray(NAMESPACES).map((hidden) => ({ canSee: (name) => !hidden.slice(0, 2).includes(name) }));
const scope = {
  q: maybe('WEB-1', 'a/ app'),
  namespace: maybe('a', 'c'),
  offset: fc.nat(2),
  limit: fc.constantFrom(1, 3, 99),
};

/** After each round of writes the same questions are asked again, so that what was kept for them is put to the test. */
function holdsThroughAnyHistory(anyQuery, check) {
  const rounds = fc.array(fc.array(anyWrite, { minLength: 4 }), { minLength: 3, maxLength: 5 });
  const property = fc.asyncProperty(
    rounds,
    fc.array(fc.tuple(anyViewer, anyQuery), { minLength: 1, maxLength: 5 }),
    async (history, questions) => {
      const [kept, present] = [setUp(), new Map()];
      for (const writes of history) {
        for (const write of writes) {
          const manifest = manifestOf(write);
          present.set(manifest.metadata.uid, write.remove ? [] : manifest);
          if (write.remove) kept.containers.inventory.remove(manifest.metadata.uid);
          else kept.containers.inventory.upsert(recordOf(manifest));
          if (write.variant === 0) await kept.containers.reassessAll(signal);
          if (write.part === 0) await kept.findings.prepare(signal);
        }
        await kept.containers.catchUp(signal);
        const fresh = setUp();
        for (const manifest of [...present.values()].flat()) fresh.containers.inventory.upsert(recordOf(manifest));
        fresh.containers.refresh();
        // What one container's verdict says of the others is as of the last ageing.
        for (const { containers } of [kept, fresh]) await containers.reassessAll(signal);
        for (const [viewer, query] of questions) {
          const visible = [...fresh.rows].filter(({ view }) => viewer.canSee(view.namespace));
          check({ kept, fresh, visible, viewer, query });
        }
      }
    },
  );
  return fc.assert(property, { seed: 1, numRuns: 15 });
}

function sortedBy(items, keysOf) {
  return items.toSorted(
    (a, b) =>
      keysOf(a)
        .map((key, at) => compareValues(key, keysOf(b)[at]))
        .find(Boolean) ?? 0,
  );
}

function inScope({ view }, { q = '', namespace = view.namespace }) {
  const text = `${view.namespace}/${view.workload.name}/${view.name} ${view.workload.kind} ${view.image}`.toLowerCase();
  return (
    view.namespace === namespace &&
    q
      .toLowerCase()
      .split(' ')
      .every((word) => text.includes(word))
  );
}

function plainSearch(rows, query) {
  const { kind, trouble, missing, sort, order = naturalOrder(sort) } = query;
  const valueOf = ({ view, assessment }) =>
    ({
      name: view.workload.name,
      namespace: view.namespace,
      restarts: view.restarts,
      termination: view.lastTermination?.at ?? '',
      failures: sumOf(view.failures.map(({ count }) => count)),
      harm: assessment?.harm ?? 0,
    })[sort];
  const found = rows
    .filter((row) => inScope(row, query))
    .filter(({ view }) => (!kind || view.workload.kind === kind) && (!missing || !view.probes[missing]))
    .filter(({ view }) => [undefined, view.trouble ?? 'none', view.trouble && 'any'].includes(trouble));
  return sortedBy(found, ({ view }) => [view.workload.name, view.namespace, view.workload.kind, view.name])
    .sort((a, b) => (order === 'asc' ? 1 : -1) * compareValues(valueOf(a), valueOf(b)))
    .map(({ view }) => view);
}

function plainFindings(rows, auditor, query) {
  const all = rows.flatMap((row) =>
    auditor
      .findingsOf(row)
      .map((finding) => ({ ...finding, view: row.view, workload: workloadKey(row.container.workload.ref) })),
  );
  const isFixable = (hit) => hit.fix !== null && isOpen(hit) && hit.view.locked === null;
  const fitting = all
    .filter((hit) => isOpen(hit) !== query.silenced && [undefined, isFixable(hit)].includes(query.fixable))
    .filter((hit) => ['severity', 'rule', 'workload'].every((key) => [undefined, hit[key]].includes(query[key])));
  const hits = sortedBy(fitting, (hit) => [
    SEVERITIES.indexOf(hit.severity),
    !hit.evidence,
    hit.workload,
    hit.view.name,
    hit.rule,
  ]);
  const groups = groupBy(hits, (hit) => hit[query.by]).map((group) => ({
    key: group[0][query.by],
    counts: countSeverities(group),
    fixable: group.filter(isFixable).length,
    observed: group.filter(({ evidence }) => evidence).length,
  }));
  const rankOf = ({ key, counts, observed }) => {
    const worst = SEVERITIES.findIndex((severity) => counts[severity] > 0);
    return [worst, observed === 0, -counts[SEVERITIES[worst]], key];
  };
  return { all, hits, groups: sortedBy(groups, rankOf) };
}

describe('what is kept up row by row equals the plain computation, for any viewer:', () => {
  it('the counts', () =>
    holdsThroughAnyHistory(fc.constant(null), ({ kept, visible, viewer }) => {
      const views = visible.map(({ view }) => view);
      expect(kept.counts.of(viewer)).toEqual({
        containers: views.length,
        recovered: Object.fromEntries(
          TROUBLES.map((one) => [
            one,
            views.filter(({ trouble, verdict }) => trouble === one && verdict.recovered).length,
          ]),
        ),
        troubles: Object.fromEntries(
          TROUBLES.map((one) => [one, views.filter(({ trouble }) => trouble === one).length]),
        ),
        namespaces: [...new Set(views.map(({ namespace }) => namespace))].sort(),
        kinds: [...new Set(views.map(({ workload }) => workload.kind))].sort(),
      });
    }));

  it('the pages of a search, by offset and by cursor', () => {
    const filters = { kind: maybe('Deployment'), trouble: maybe(...TROUBLE_FILTERS), missing: maybe('readiness') };
    const anyQuery = fc.record({
      ...scope,
      ...filters,
      sort: fc.constantFrom(...SORT_KEYS),
      order: maybe(...SORT_ORDERS),
    });
    return holdsThroughAnyHistory(anyQuery, ({ kept, visible, viewer, query }) => {
      const expected = plainSearch(visible, query);
      let page = kept.search.page(viewer, query);
      for (let at = query.offset; ; at += query.limit) {
        expect(page.rows.map(({ view }) => view)).toEqual(expected.slice(at, at + query.limit));
        expect([page.total, page.next !== null]).toEqual([expected.length, at + query.limit < expected.length]);
        if (!page.next) return;
        page = kept.search.page(viewer, { ...query, offset: 0, cursor: page.next });
      }
    });
  });

  it('the audit', () => {
    const anyQuery = fc.record({
      ...scope,
      by: fc.constantFrom('rule', 'workload'),
      severity: maybe(...SEVERITIES),
      rule: maybe('no-readiness'),
      workload: maybe('a/apps/Deployment/web-0'),
      silenced: maybe(true).map(Boolean),
      fixable: maybe(true, false),
    });
    return holdsThroughAnyHistory(anyQuery, ({ kept, fresh, visible, viewer, query }) => {
      const rows = visible.filter((row) => inScope(row, query));
      const { all, hits, groups } = plainFindings(rows, fresh.auditor, query);
      const pageOf = (items) => items.slice(query.offset, query.offset + query.limit);
      const coverage = groupBy(rows, ({ view }) => view.namespace).map((group) => ({
        namespace: group[0].view.namespace,
        containers: group.length,
        probes: mapProbeTypes((type) => group.filter(({ view }) => view.probes[type]).length),
        counts: countSeverities(all.filter((hit) => isOpen(hit) && hit.view.namespace === group[0].view.namespace)),
      }));
      expect(kept.audit.findings(viewer, query)).toMatchObject({
        findings: pageOf(hits).map(({ view, rule, message }) => ({ containerId: view.id, rule, message })),
        total: hits.length,
      });
      expect(kept.audit.overview(viewer, query)).toMatchObject({
        coverage: sortedBy(coverage, ({ namespace }) => [namespace]),
        counts: countSeverities(all.filter(isOpen)),
        silenced: all.filter((hit) => !isOpen(hit)).length,
        groups: pageOf(groups),
        total: groups.length,
      });
    });
  });
});

describe('work follows the workload that changed', () => {
  const write = (containers, index, part, restarts = 0) =>
    containers.inventory.upsert(recordOf(manifestOf({ index, part, restarts, variant: 0 })));

  function fleetOf(size) {
    const kept = setUp();
    for (let index = 0; index < size; index++) for (const part of [0, 1, 2]) write(kept.containers, index, part);
    return kept;
  }

  it.each([10, 300])('in a fleet of %i', (size) => {
    const { containers, search, counts, audit, auditor, onRecords } = fleetOf(size);
    const viewer = { canSee: vi.fn(() => true) };
    const look = () => {
      audit.findings(EVERYONE, { offset: 0, limit: 1, silenced: false });
      counts.of(viewer);
      search.page(viewer, { q: 'web', sort: 'restarts', offset: 0, limit: 5 });
    };
    look();
    const audits = vi.spyOn(auditor, 'findingsOf');
    vi.clearAllMocks();

    write(containers, 4, 1);
    containers.refresh();
    expect(onRecords).not.toHaveBeenCalled();
    write(containers, 4, 1, 3);
    look();
    expect(onRecords).toHaveBeenCalledTimes(1);
    // The row that went, and the one that came.
    expect(audits).toHaveBeenCalledTimes(2);
    // Each namespace for either count, and the rows of the page with one more.
    expect(viewer.canSee).toHaveBeenCalledTimes(2 * NAMESPACES.length + 6);
  });

  it('counts the findings of a fleet without going through them', () => {
    const looksAt = (size) => {
      const [{ audit }, viewer] = [fleetOf(size), { canSee: vi.fn(() => true) }];
      audit.findings(viewer, { offset: 0, limit: 5, silenced: false });
      audit.overview(viewer, { by: 'rule', offset: 0, limit: 5, silenced: false });
      return viewer.canSee.mock.calls.length;
    };
    expect(looksAt(300)).toBe(looksAt(30));
  });

  it('assesses 400 failing workloads again in five turns', async () => {
    const { containers, rows } = setUp();
    for (let index = 0; index < 400; index++) for (const part of [0, 1]) write(containers, index, part, 3);
    containers.refresh();
    const before = [...rows];
    const left = [];
    while (left.length < 5) {
      await containers.reassessInRotation(signal);
      left.push(before.filter((row) => rows.has(row)).length);
    }
    expect(left).toEqual([320, 240, 160, 80, 0]);
  });

  it.each([{ synced: true }, { problem: 'Pods cannot be listed.' }, { progress: { read: 1, total: 1 } }])(
    'joins a workload with no pods only at %o',
    async (status) => {
      const { containers, source, rows, onRecords } = setUp();
      source.status = () => ({ synced: false });
      for (const [index, part] of [
        [0, 0],
        [1, 0],
        [1, 1],
      ]) {
        write(containers, index, part);
        await containers.catchUp(signal);
      }
      expect(onRecords).toHaveBeenCalledTimes(1);
      source.status = () => status;
      await containers.catchUp(signal);
      expect(rows.size).toBe(2);
    },
  );

  it('keeps one spec for the pods of one template', () => {
    const { containers, rows } = fleetOf(1);
    containers.refresh();
    const [first, second] = [...rows][0].container.replicas;
    expect(first.pod.spec).toBe(second.pod.spec);
  });
});
