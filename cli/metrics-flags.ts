import { Option, type Command } from 'commander';

export interface MetricsFlags {
  prometheus?: string;
  prometheusPasswordFile?: string;
  prometheusTokenFile?: string;
  prometheusTenant?: string;
  kubeletMetrics?: boolean;
}

export function addMetricsFlags(command: Command): Command {
  const files = ['filename', 'demo'];
  return command
    .addOption(
      new Option('--prometheus <url>', 'read probe latency and CPU throttling from Prometheus').conflicts(files),
    )
    .addOption(
      new Option(
        '--prometheus-password-file <path>',
        'a file with the password for the user in the Prometheus URL (or set PROBEDECK_PROMETHEUS_PASSWORD)',
      ).conflicts(files),
    )
    .addOption(
      new Option(
        '--prometheus-token-file <path>',
        'a file with a bearer token for Prometheus (or set PROBEDECK_PROMETHEUS_TOKEN)',
      ).conflicts(files),
    )
    .addOption(
      new Option('--prometheus-tenant <id>', 'the tenant to query in Mimir, Cortex or Thanos').conflicts(files),
    )
    .addOption(
      new Option(
        '--kubelet-metrics',
        'read probe latency and CPU throttling from the kubelets (needs the nodes/proxy permission)',
      ).conflicts([...files, 'prometheus']),
    );
}
