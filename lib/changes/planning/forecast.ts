import type { ContainerStep, StoredStep } from '../../history/stored-change';
import type { Risk } from '../../model/api/change';
import type { Destination, FieldEdit } from '../../model/kubernetes/destination';
import { formatLocation, type Location } from '../../model/files/location';
import { leavesOf } from '../../owners/managed-fields';
import { nextDeployWarnings } from '../../owners/next-deploy';
import { pausedWorkloads } from '../../owners/pauses';
import type { DryRun } from '../actions/action';
import type { AssessedContainer } from '../lookup';
import { consequencesOf, type Written } from './consequences';
import { forecastRevert } from './revert-forecast';
import type { PatchTarget } from './target';

/** What a user should know of a step before it is taken. */
export interface Forecast extends Pick<StoredStep, 'reach' | 'takeBack' | 'command'> {
  risks: Risk[];
  warnings: string[];
  /** Other changes to the template reach the pods together with this one. */
  shipsMore: boolean;
}

interface ForecastInput extends Written, Pick<ContainerStep, 'destinationId' | 'command'> {
  edits: FieldEdit<string>[];
  known: AssessedContainer | undefined;
  destination: Pick<Destination, 'operator' | 'overruledBy' | 'deployer'> | undefined;
  /** Where a file has what the step changes. */
  location: Location | null;
}

function pauseWarnings({ ref, record }: PatchTarget): string[] {
  if (record.type !== 'owner' || !record.pausedBy) return [];
  return [
    `${ref.kind} ${ref.name} is paused by ${record.pausedBy}, so no pod gets this change until the pause is removed.`,
  ];
}

function inFile(location: Location | null, placement: DryRun['placement']): Forecast {
  const place = placement ? [...new Set(placement.places)].join(', ') : location && formatLocation(location);
  const reach = `Edits ${place || 'the file'}, and deploys nothing.`;
  const risks: Risk[] = placement?.sideEffects ? [{ code: 'wider-reach', message: placement.sideEffects }] : [];
  return { reach, takeBack: null, command: '', risks, warnings: [], shipsMore: false };
}

/** For a step that changes a container. */
export async function forecastOf(dryRun: DryRun, step: ForecastInput): Promise<Forecast> {
  const { source, finder, lookup, target, placement } = dryRun;
  if (source.status().kind === 'files') return inFile(step.location, placement);

  const { known, destination, edits, command } = step;
  const reached = lookup.atDestination(step.destinationId);
  const deployer = target.record.deployer ?? destination?.deployer ?? null;
  const overruledBy = destination?.overruledBy ?? null;
  const own = known?.container;
  const write = { manifest: target.manifest, paths: edits.flatMap(leavesOf).map(({ path }) => path) };
  const takeBack = await forecastRevert(
    finder,
    { target: target.ref, overruledBy, deployer },
    { fresh: true, write, container: own },
  );
  const others = reached.filter(({ id }) => id !== own?.id);
  const { reach, risks } = consequencesOf(target, destination?.operator ?? null, { own, others }, step);
  return {
    reach,
    takeBack,
    command,
    risks: [
      ...(overruledBy && takeBack?.automatic ? [{ code: 'overruled', message: takeBack.sentence } as const] : []),
      ...risks,
    ],
    warnings: [
      ...pauseWarnings(target),
      ...pausedWorkloads(target.ref, reached),
      ...(overruledBy || takeBack?.never ? [] : nextDeployWarnings(target.record, target.manifest, edits)),
    ],
    shipsMore: risks.some(({ code }) => code === 'pending-changes'),
  };
}
