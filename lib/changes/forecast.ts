import type { StoredStep } from '../history/stored-change';
import type { Risk } from '../model/api/change';
import type { Destination } from '../model/kubernetes/destination';
import { listOf } from '../model/text/format';
import { checkFieldOf, isCheckRef } from '../model/health-check/target';
import { formatLocation } from '../model/files/location';
import { typesIn } from '../model/probe/probe';
import type { ProbeSelection } from '../model/kubernetes/template-diff';
import type { WorkloadContainer } from '../model/kubernetes/workload';
import type { PatchOperation } from '../owners/field-patch';
import { leavesOf } from '../owners/managed-fields';
import { nextDeployWarnings } from '../owners/next-deploy';
import { pausedWorkloads } from '../owners/pauses';
import type { Finder, Source } from '../sources/source';
import { consequencesOf } from './consequences';
import { kubectlCommand } from './kubectl-command';
import { takeBackOf } from './take-back';
import type { Target } from './target';

/** What a user should know of a step before it is taken. */
export interface Forecast extends Pick<StoredStep, 'reach' | 'takeBack' | 'command'> {
  risks: Risk[];
  warnings: string[];
}

interface Subject extends Pick<StoredStep, 'workload' | 'container' | 'edits' | 'before' | 'after'> {
  known: { container: WorkloadContainer } | undefined;
  destination: Destination | undefined;
  reached: WorkloadContainer[];
  operations: PatchOperation[];
}

function pauseWarnings({ ref, record }: Target): string[] {
  if (record.type !== 'owner' || !record.pausedBy) return [];
  return [`${ref.kind} ${ref.name} is paused by ${record.pausedBy}, so no pod gets this until that is cleared.`];
}

function inFile(source: Source, { workload, container, after }: Subject): Forecast {
  const location = source.locate(workload, container, typesIn(after)[0] ?? null);
  const reach = `Edits ${location ? formatLocation(location) : 'the file'}, and deploys nothing.`;
  return { reach, takeBack: null, command: '', risks: [], warnings: [] };
}

function ofHealthCheck(source: Source, { workload, edits }: Subject): Forecast {
  const known = source.healthChecks().find(({ uid }) => uid === workload.uid);
  const fields = edits.map(checkFieldOf);
  const places = new Set(fields.flatMap((field) => known?.fields[field] ?? []).map(formatLocation));
  const { groups = [], loadBalancers = [] } = known?.check ?? {};
  const others = [...groups.filter((group) => group !== known?.name), ...(known?.group ? loadBalancers : [])];
  const reachesOthers = others.length > 0 && fields.some((field) => field !== 'initialDelaySec');
  return {
    reach: `Edits ${listOf([...places]) || 'the file'}. Nothing changes in Google Cloud until Terraform applies it.`,
    takeBack: null,
    command: '',
    risks: [],
    warnings: reachesOthers ? [`This check also serves ${listOf(others)}.`] : [],
  };
}

/** `touched` are the probes of all the steps that go with this one. */
export async function forecastOf(
  source: Source,
  finder: Finder | null,
  target: Target,
  step: Subject,
  touched: ProbeSelection[],
): Promise<Forecast> {
  if (isCheckRef(target.ref)) return ofHealthCheck(source, step);
  if (source.status().kind === 'files') return inFile(source, step);

  const { known, destination, reached, edits, operations } = step;
  const deployer = target.record.deployer ?? destination?.deployer ?? null;
  const overruledBy = destination?.overruledBy ?? null;
  const own = known?.container;
  const write = { manifest: target.manifest, paths: edits.flatMap(leavesOf).map(({ path }) => path) };
  const takeBack = await takeBackOf(
    finder,
    { target: target.ref, overruledBy, deployer },
    { fresh: true, write, container: own },
  );
  const others = reached.filter(({ id }) => id !== own?.id);
  const { reach, risks } = consequencesOf(target, destination?.operator ?? null, { own, others }, touched);
  return {
    reach,
    takeBack,
    command: kubectlCommand(source.kubectlFlags, { ...step, target: target.ref }, operations),
    risks: [
      ...(overruledBy && takeBack?.automatic ? [{ code: 'overruled', message: takeBack.sentence } as const] : []),
      ...risks,
    ],
    warnings: [
      ...pauseWarnings(target),
      ...pausedWorkloads(target.ref, reached),
      ...(overruledBy || takeBack?.never ? [] : nextDeployWarnings(target.record, target.manifest, edits)),
    ],
  };
}
