import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { NAMESPACE_NAME } from '@/lib/model/kubernetes/namespace';
import type { SourceOptions } from '@/lib/engine/open-source';

export interface SourceFlags {
  kubeconfig?: string;
  context?: string;
  namespace?: string[];
  filename?: string[];
  exclude?: string[];
  values?: string[];
  demo?: boolean;
  config?: string;
}

const RECORDING = new URL('../recording.json', import.meta.url);

function addNamespaces(text: string, earlier: string[] = []): string[] {
  const names = text.split(',').map((name) => name.trim());
  if (names.every((name) => NAMESPACE_NAME.test(name))) return [...new Set([...earlier, ...names])];
  throw new InvalidArgumentError('A namespace name must consist of lower-case letters, digits and hyphens.');
}

export function addSourceFlags(command: Command): Command {
  return command
    .option('--config <file>', 'the config file (default: ~/.config/probedeck/config.yaml)')
    .option('--kubeconfig <file>', 'the kubeconfig to use, as in kubectl')
    .option('--context <name>', 'the context to use, as in kubectl')
    .option('-n, --namespace <name>', 'read only this namespace (repeatable; default: all)', addNamespaces)
    .option(
      '-f, --filename <path>',
      'read a file, a folder or stdin (-) instead of a cluster (repeatable)',
      (path, earlier: string[] = []) => [...earlier, path],
    )
    .option('--values <file...>', 'render the charts under -f with these values, as in helm (repeatable)')
    .addOption(
      new Option('--demo', 'read a recording of the practice cluster').conflicts(['kubeconfig', 'context', 'filename']),
    );
}

export function toSourceOptions({
  kubeconfig,
  context,
  namespace = [],
  filename = [],
  exclude,
  values,
  demo,
}: SourceFlags): SourceOptions {
  return {
    kubeconfig: kubeconfig && resolve(kubeconfig),
    context,
    namespaces: namespace,
    files: demo ? [fileURLToPath(RECORDING)] : filename,
    exclude,
    values,
    isRecording: demo,
  };
}
