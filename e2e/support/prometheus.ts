import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { dump, load } from 'js-yaml';
import type { Lab } from '../../lab/lab';

type Labels = Record<string, string>;

export interface Server {
  url: string;
  stop(): Promise<void>;
}

/** Where it is missing, this warns; in CI it throws. */
export function hasPrometheus(): boolean {
  if (!spawnSync('prometheus', ['--version']).error) return true;
  const advice = 'Prometheus is not on PATH. Install it: apt-get install --no-install-recommends prometheus';
  if (process.env.CI) throw new Error(advice);
  process.stderr.write(`\nSKIPPED: the tests that need Prometheus.\n${advice}\n\n`);
  return false;
}

export async function serve(listener: RequestListener): Promise<Server> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async stop() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

/** An address that refuses connections. */
export async function deadUrl(): Promise<string> {
  const server = await serve(() => {});
  await server.stop();
  return server.url;
}

/** cAdvisor's series for one container, which uses 50 MB. The lab has no cgroups, so its kubelet has none. */
export function startThrottlingExporter(container: Labels, share: number): Promise<Server> {
  const labels = Object.entries(container).map(([name, value]) => `${name}="${value}"`);
  // Far from zero, and at another share, so that a reader that divides the totals is found out.
  let [periods, throttled] = [1_000_000, 1000];
  return serve((_request, response) => {
    periods += 10;
    throttled += 10 * share;
    response.writeHead(200, { 'Content-Type': 'text/plain; version=0.0.4' });
    response.write(`container_memory_working_set_bytes{${labels}} 5e7\n`);
    response.write(`container_cpu_cfs_periods_total{${labels}} ${periods}\n`);
    response.end(`container_cpu_cfs_throttled_periods_total{${labels}} ${throttled}\n`);
  });
}

function scrapeJobs(lab: Lab, exporter: Server, labels: Labels, index: number): object[] {
  const { clusters, users } = load(readFileSync(lab.kubeconfig(), 'utf8'));
  return [
    {
      job_name: `probes-${index}`,
      scheme: 'https',
      metrics_path: '/api/v1/nodes/lab-node/proxy/metrics/probes',
      authorization: { credentials: users[0].user.token },
      tls_config: { ca_file: clusters[0].cluster['certificate-authority'] },
      static_configs: [{ targets: [`127.0.0.1:${lab.port}`], labels }],
    },
    { job_name: `throttling-${index}`, static_configs: [{ targets: [new URL(exporter.url).host], labels }] },
  ];
}

/** The real Prometheus, scraping the lab's kubelet and the exporter once for each set of target labels. */
export function startPrometheus(lab: Lab, exporter: Server, targetLabels: Labels[]): Promise<Server> {
  const jobs = targetLabels.flatMap((labels, index) => scrapeJobs(lab, exporter, labels, index));
  return runPrometheus(configFolder(jobs), []);
}

/** The real Prometheus, holding these samples. Each line ends in its time, in seconds. */
export function startPrometheusWith(lines: string[], flags: string[] = []): Promise<Server> {
  const dir = configFolder([]);
  writeFileSync(join(dir, 'samples'), [...lines, '# EOF', ''].join('\n'));
  const backfill = ['tsdb', 'create-blocks-from', 'openmetrics', '--max-block-duration=1000h', 'samples', 'data'];
  execFileSync('promtool', backfill, { cwd: dir, stdio: 'pipe' });
  return runPrometheus(dir, ['--storage.tsdb.retention.time=100y', ...flags]);
}

function configFolder(jobs: object[]): string {
  const dir = mkdtempSync(join(tmpdir(), 'probedeck-prometheus-'));
  writeFileSync(join(dir, 'config.yml'), dump({ global: { scrape_interval: '1s' }, scrape_configs: jobs }));
  return dir;
}

async function runPrometheus(dir: string, more: string[]): Promise<Server> {
  const flags = ['--config.file=config.yml', '--storage.tsdb.path=data', '--web.listen-address=127.0.0.1:0', ...more];
  const child = spawn('prometheus', flags, { cwd: dir, stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close').finally(() => rmSync(dir, { recursive: true, force: true }));

  let log = '';
  const url = await new Promise<string>((resolve, reject) => {
    child.stderr.on('data', (chunk: Buffer) => {
      const address = /"Listening on".*address=(\S+)\s/.exec((log += chunk))?.[1];
      if (address && log.includes('Server is ready')) resolve(`http://${address}`);
    });
    closed.then(() => reject(new Error(`Prometheus exited: ${log}`)), reject);
  });
  return {
    url,
    async stop() {
      child.kill('SIGKILL');
      await closed;
    },
  };
}
