import { loadConfig } from '@/lib/config/config';
import { setProbes, type SetRequest } from '@/lib/engine/files/set-probes';
import { printEdits, toEditOptions, type EditFlags } from './edit-files';

export type SetFlags = EditFlags & Pick<SetRequest, 'container' | 'in' | 'all'>;

export async function set(workload: string, assignments: string[], flags: SetFlags): Promise<void> {
  const request = { workload, assignments, container: flags.container, in: flags.in, all: flags.all };
  const report = await setProbes(toEditOptions('set', flags), request, await loadConfig(flags.config));
  printEdits(report, 'The probes already have these values: nothing to change.');
}
