import { Option, type Command } from 'commander';

export interface MetricsFlags {
  prometheus?: string;
  prometheusPasswordFile?: string;
  kubeletMetrics?: boolean;
}

export function addMetricsFlags(command: Command): Command {
  const files = ['filename', 'demo'];
  return command
    .addOption(
      new Option('--prometheus <url>', 'read probe counters and CPU throttling from Prometheus').conflicts(files),
    )
    .addOption(
      new Option(
        '--prometheus-password-file <path>',
        'a file with the password for the user in the Prometheus URL (or set PROBEDECK_PROMETHEUS_PASSWORD)',
      ).conflicts(files),
    )
    .addOption(
      new Option(
        '--kubelet-metrics',
        'read probe counters and CPU throttling from the kubelets (needs the nodes/proxy permission)',
      ).conflicts([...files, 'prometheus']),
    );
}
