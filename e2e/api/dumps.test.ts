import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { tempTree } from '../../scripts/temp-tree';
import { BUILT_CLI } from '../support/probedeck';
import { eventually } from './fixtures';
import { lab } from './shared-lab';

beforeAll(async () => {
  await lab.applyScenarios(['admin']);
  // It must die sooner than the lab's back-off lasts, or no dump would find it waiting, with the log of its last run.
  const livenessProbe = { initialDelaySeconds: 4, periodSeconds: 1, failureThreshold: 2 };
  // The lab's pods share one loopback, so two of them cannot listen on it at once.
  const strategy = { type: 'Recreate', rollingUpdate: null };
  const patch = { spec: { strategy, template: { spec: { containers: [{ name: 'app', livenessProbe }] } } } };
  await lab.kubectl(['patch', '-n', 'shop', 'deployment/admin', '-p', JSON.stringify(patch)]);
});
afterAll(() => lab.kubectl(['delete', 'namespace', 'shop', '--wait=false']));

async function triage(...flags: string[]) {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [BUILT_CLI, 'triage', '-o', 'json', ...flags]);
  const verdicts = JSON.parse(stdout).containers.map(({ workload, verdict }) => ({
    name: workload.name,
    cause: verdict?.cause,
    confidence: verdict?.confidence,
    summary: verdict?.summary,
  }));
  return { verdicts, stderr };
}

it.each(['json', 'yaml'])(
  'gives the live verdict, which needs the log, for a folder and a stream in %s',
  async (format) => {
    const dump = (...flags: string[]) =>
      lab.kubectl(['cluster-info', 'dump', '--namespaces', 'shop', '-o', format, ...flags]);
    // The container keeps restarting, and a dump that is made just as it starts has an empty log.
    await eventually(async () => {
      const live = await triage('--kubeconfig', lab.kubeconfig(), '-n', 'shop');
      expect(live.verdicts).toMatchObject([{ name: 'admin', cause: 'bound-to-localhost' }]);

      const root = tempTree();
      const [folder, stream] = [join(root, 'folder'), join(root, 'stream.txt')];
      await dump('--output-directory', folder);
      writeFileSync(stream, await dump());
      for (const path of [folder, stream]) expect(await triage('-f', path)).toEqual({ ...live, stderr: '' });
    });
  },
);
