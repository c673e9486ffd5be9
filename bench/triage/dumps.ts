import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { judge, type Label, type Triage } from '../../e2e/accuracy/judge';
import { runProgram } from '../../lab/run-program';
import { BUILT_CLI } from '../../e2e/support/probedeck';
import type { ProbeType } from '../../lib/model/probe/probe';
import type { Cause } from '../../lib/model/api/verdict';
import type { Result } from './report';

interface ReportLabel extends Pick<Label, 'container' | 'causes'> {
  id: string;
  decidable: boolean;
  probeChangeHelps: boolean;
}

interface SnapshotLabel extends Pick<Label, 'workload' | 'reason' | 'root'> {
  cause?: Cause;
  remedy?: ProbeType | null;
}

async function readLabels<Labels>(folder: string): Promise<Labels> {
  return JSON.parse(await readFile(join(folder, 'expected.json'), 'utf8')) as Labels;
}

async function judgeDump(name: string, path: string, label: Label): Promise<Result> {
  const output = await runProgram(process.execPath, [BUILT_CLI, 'triage', '-o', 'json', '-f', path]);
  return { name, label, ...judge(label, JSON.parse(output) as Triage) };
}

/** Public bug reports, each rebuilt as one dump. */
export async function judgeReports(folder: string): Promise<Result[]> {
  const results: Result[] = [];
  for (const { id, container, causes, decidable, probeChangeHelps } of await readLabels<ReportLabel[]>(folder))
    results.push(
      await judgeDump(id, join(folder, `${id}.json`), {
        container,
        causes,
        remedy: probeChangeHelps,
        undecidable: !decidable,
      }),
    );
  return results;
}

/** Cloud-OpsBench's snapshots, each as the folder that `kubectl cluster-info dump` writes. */
export async function judgeSnapshots(archive: string): Promise<Result[]> {
  const scratch = await mkdtemp(join(tmpdir(), 'probedeck-opsbench-'));
  try {
    await runProgram('tar', ['-xzf', archive, '-C', scratch, '--strip-components=1']);
    const results: Result[] = [];
    for (const [name, { cause, remedy, ...rest }] of Object.entries(
      await readLabels<Record<string, SnapshotLabel>>(scratch),
    ))
      results.push(
        await judgeDump(name, join(scratch, name), { ...rest, causes: cause ? [cause] : [], remedy: remedy ?? false }),
      );
    return results;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
