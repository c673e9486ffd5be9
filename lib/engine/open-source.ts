import { ProbedeckError } from '../model/api/errors';
import type { MetricsReader } from '../sources/metrics/metrics-reader';
import { prometheusReader } from '../sources/metrics/prometheus';
import type { Source } from '../sources/source';
import type { Config } from '../config/config';

export interface SourceOptions {
  kubeconfig?: string;
  context?: string;
  namespaces: string[];
  files: string[];
  /** Globs of the files to leave out. */
  exclude?: string[];
  /** Files of Helm values, for every chart. */
  values?: string[];
  /** The file stands for a cluster, and is no place to send anyone to. */
  isRecording?: boolean;
}

/** Each kind of source is loaded only when it is used: the Kubernetes client alone takes a third of a second. */
export async function openSource(
  { kubeconfig, context, namespaces, files, exclude, values, isRecording }: SourceOptions,
  { operators }: Config,
): Promise<Source> {
  if (files.length > 0) {
    if (kubeconfig || context)
      throw new ProbedeckError('bad-request', 'Give either files or a cluster to read, not both.');
    const { openFiles } = await import('../sources/files/files-source');
    const source = await openFiles(files, namespaces, exclude, values);
    return isRecording ? Object.assign(source, { locate: () => null }) : source;
  }
  if (values) throw new ProbedeckError('bad-request', '--values needs -f, because it applies only to charts.');
  const { ClusterSource } = await import('../sources/cluster/cluster-source');
  return new ClusterSource({ kubeconfig, context, env: process.env }, namespaces, operators);
}

export interface MetricsOptions {
  prometheus?: string;
  prometheusPasswordFile?: string;
  prometheusTokenFile?: string;
  prometheusTenant?: string;
  kubeletMetrics?: boolean;
}

export function openMetrics(source: Source, options: MetricsOptions): MetricsReader | null {
  const { prometheus, prometheusPasswordFile, prometheusTokenFile, prometheusTenant, kubeletMetrics } = options;
  if (prometheus !== undefined) {
    return prometheusReader(prometheus, {
      password: { file: prometheusPasswordFile, variable: process.env.PROBEDECK_PROMETHEUS_PASSWORD },
      token: { file: prometheusTokenFile, variable: process.env.PROBEDECK_PROMETHEUS_TOKEN },
      tenant: prometheusTenant,
    });
  }
  const given = {
    'password-file': prometheusPasswordFile,
    'token-file': prometheusTokenFile,
    tenant: prometheusTenant,
  };
  const [unused] = Object.entries(given).find(([, value]) => value !== undefined) ?? [];
  if (unused) throw new ProbedeckError('bad-request', `--prometheus-${unused} needs --prometheus.`);
  return kubeletMetrics ? source.kubeletMetrics : null;
}
