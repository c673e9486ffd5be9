import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { latencyServer } from '../../fixtures/latency';
import { container, object } from '../../fixtures/manifests';
import { probeMetrics, times, type ProbeRun } from '../../fixtures/probe-metrics';
import { ago, crashing, DAY, NOW, type Scene } from '../../fixtures/scenes';
import { slowResponseOf } from '../../lib/model/probe/responses';
import { prometheusReader } from '../../lib/sources/metrics/prometheus';
import { onTestFinished } from '../../scripts/test-cleanup';
import { hasPrometheus, startPrometheusWith, type Server } from '../support/prometheus';

const HOUR = 3600;
const SCRAPE_SECONDS = 300;
const SCRAPES_A_DAY = DAY / SCRAPE_SECONDS;
const app = { livenessProbe: { httpGet: { path: '/healthz', port: 8080 }, timeoutSeconds: 3, periodSeconds: 300 } };

/** A pod that passed once between two scrapes, from and until that many seconds before `NOW`. */
function life(run: ProbeRun, seconds: number, from: number, until: number, label = (line: string) => line): string[] {
  return Array.from({ length: (from - until) / SCRAPE_SECONDS }, (_, index) => index + 1).flatMap((count) =>
    probeMetrics({ ...run, passes: times(count, seconds) }).map(
      (line) => `${label(line)} ${NOW / 1000 - from + count * SCRAPE_SECONDS - 1}`,
    ),
  );
}

const scrapedBy = (job: string) => (line: string) =>
  line.replace('namespace=', `job="${job}",namespace="monitoring",exported_namespace=`);
const SAMPLES = [
  ...life({ pod: 'web-0' }, 0.904, DAY, -HOUR),
  ...life({ pod: 'web-v2-bcdfg' }, 2.8, 12 * DAY, 11 * DAY),
  ...life({ pod: 'web-v2-hjklm' }, 2.8, 3 * DAY - HOUR, 3 * DAY - 2 * HOUR),
  ...life({ pod: 'web-v1-bcdfg' }, 0.02, 13 * DAY, 13 * DAY - HOUR),
  ...life({ pod: 'web-v2-bcdfg', namespace: 'other' }, 0.02, 2 * HOUR, 0),
  ...life({ pod: 'renamed-0' }, 0.3, DAY, 0, scrapedBy('one')),
  ...life({ pod: 'renamed-0' }, 0.3, DAY, 0, scrapedBy('two')),
  ...life({ pod: 'plain-0' }, 0.3, DAY, 0).filter((line) => !line.includes('_bucket')),
  ...life({ pod: 'db-0', uid: 'first' }, 0.02, 9 * DAY, 8 * DAY),
  ...life({ pod: 'db-0', uid: 'second' }, 2.8, 5 * DAY, 4 * DAY),
  ...life({ pod: 'db-0' }, 0.904, DAY, 0),
];

const WEB: Scene = { app, previous: { image: 'web:0.9.0' }, rolledOut: 12 * DAY, pods: [{}] };
const named = (name: string): Scene => ({ name, app, pods: [{}] });
const OF_WEB = 2 * SCRAPES_A_DAY + HOUR / SCRAPE_SECONDS;

function revisionOfDb(revision: number, created: number, image: string) {
  const owner = object('apps/v1', 'StatefulSet', 'db');
  const metadata = { creationTimestamp: ago(created) };
  return {
    ...object('apps/v1', 'ControllerRevision', `db-v${revision}`, { owner, metadata }),
    revision,
    data: { spec: { template: { spec: { containers: [container({ ...app, image })] } } } },
  };
}

describe.runIf(hasPrometheus())('latency from Prometheus', () => {
  let prometheus: Server;
  const serverOf = (scenes: Scene[], database?) => latencyServer(prometheusReader(prometheus.url), scenes, database);
  beforeAll(async () => void (prometheus = await startPrometheusWith(SAMPLES)), 60_000);
  afterAll(() => prometheus.stop());

  it('reads 14 days in five queries, with the pods that are gone and had the present image', async () => {
    const sent = vi.spyOn(globalThis, 'fetch');
    onTestFinished(() => sent.mockRestore());
    const server = serverOf([WEB, named('renamed'), named('plain')]);
    await server.readAt(0);
    expect(server.collector.problem).toBeNull();
    expect(sent).toHaveBeenCalledTimes(5);
    expect(server.totals().passed).toBe(OF_WEB);
    const seconds = server.spans().flatMap(({ responses }) => responses.map((group) => group.seconds));
    expect([...new Set(seconds)]).toEqual([2.8, 0.904]);
    expect(server.spans().filter(({ from }) => from >= NOW - HOUR * 1000).length).toBeGreaterThanOrEqual(6);
    for (const name of ['renamed', 'plain']) {
      expect(server.totals(name).passed).toBe(SCRAPES_A_DAY);
      expect(slowResponseOf(server.spans(name))).toBe(0.3);
    }
  });

  it('keeps up, and counts nothing twice with two servers or after a restart', async () => {
    const first = serverOf([WEB]);
    const second = serverOf([WEB], first.database);
    await Promise.all([first.readAt(0), second.readAt(0)]);
    await Promise.all([first.readAt(600), second.readAt(601)]);
    expect(first.totals().passed).toBe(OF_WEB + 2);
    await serverOf([WEB], first.database).readAt(HOUR);
    expect(first.totals().passed).toBe(OF_WEB + 12);
  });

  it.each([
    ['since its last new image', [revisionOfDb(1, 10 * DAY, 'old'), revisionOfDb(2, 6 * DAY, 'web:1.0.0')], 2],
    ['all, if it never had another', [revisionOfDb(1, 10 * DAY, 'web:1.0.0')], 3],
    ['none after a rollback', [revisionOfDb(2, 6 * DAY, 'old'), revisionOfDb(3, 10 * DAY, 'web:1.0.0')], 1],
  ])("takes a StatefulSet's earlier pods: %s", async (_case, revisions, days) => {
    const server = serverOf([]);
    server.show({ ...named('db'), kind: 'StatefulSet' }, revisions);
    await server.readAt(0);
    expect(server.totals('db').passed).toBe(days * SCRAPES_A_DAY);
  });

  it('stops where other trouble began', async () => {
    const server = serverOf([{ ...WEB, pods: [{}, crashing(HOUR)] }]);
    await server.readAt(0);
    expect(server.spans().at(-1).to).toBe(NOW - HOUR * 1000);
  });

  it('says when there are no series, and reads the 14 days once it is given the right server', async () => {
    const empty = await startPrometheusWith([]);
    onTestFinished(() => empty.stop());
    const mistaken = latencyServer(prometheusReader(empty.url), [WEB]);
    await mistaken.readAt(-60);
    await mistaken.readAt(-50);
    expect(mistaken.collector.problem).toContain('has no probe metrics');
    await serverOf([WEB], mistaken.database).readAt(0);
    expect(mistaken.totals().passed).toBe(OF_WEB);
  });

  it('asks for fewer pods when Prometheus refuses a query as too large', async () => {
    const names = Array.from({ length: 20 }, (_, index) => `web${index}`);
    const lines = names.flatMap((name) => life({ pod: `${name}-0` }, 0.3, HOUR, 0));
    const strict = await startPrometheusWith(lines, ['--query.max-samples=2000']);
    onTestFinished(() => strict.stop());
    const reader = prometheusReader(strict.url);
    const reads = vi.spyOn(reader.totals, 'readBetween');
    const server = latencyServer(reader, names.map(named));
    await server.readAt(0, 'all');
    expect(reads.mock.settledResults[0].type).toBe('rejected');
    expect(server.collector.problem).toBeNull();
    expect(names.map((name) => server.totals(name).passed)).toEqual(Array(20).fill(12));
  });
});
