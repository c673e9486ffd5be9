import type { Container } from '../../lib/model/api/container';
import type { Incident } from '../../lib/model/api/incident';
import type { ProbeType } from '../../lib/model/probe/probe';
import type { Cause, Reason, Verdict } from '../../lib/model/api/verdict';

/** What is truly wrong in one case. */
export interface Label {
  workload?: string;
  container?: string;
  /** Any of these is right. With none and no root, there must be no verdict at all. */
  causes: Cause[];
  reason?: Reason | null;
  /** The name of an incident's root. */
  root?: string;
  /** The probe that a remedy may change, or whether it may change any. */
  remedy: ProbeType | boolean;
  /** Only an experiment can tell, so it is enough that the cause is among the alternatives. */
  undecidable?: boolean;
}

/** As `probedeck triage -o json` prints it. */
export interface Triage {
  containers: Container[];
  incidents: Incident[];
}

export interface Judgement {
  said: string;
  right: boolean;
  wronglyConfirmed: boolean;
  uselessButton: boolean;
  /** Only an experiment can tell, and the one that is offered would not cure it. */
  vainTrial: boolean;
}

/** The worst of the containers that the label is about. */
export function subjectOf({ workload, container }: Label, { containers }: Triage): Container | undefined {
  return containers.find(
    (each) => (workload ?? each.workload.name) === each.workload.name && (container ?? each.name) === each.name,
  );
}

function inWords(verdict: Verdict | null | undefined, incident: Incident | undefined): string {
  const { cause, reason, confidence, actions = [] } = verdict ?? {};
  const parts = [
    cause && `${cause}${reason ? `: ${reason}` : ''} (${confidence})`,
    ...actions.map(({ label }) => label),
    incident && `root ${incident.root?.name ?? 'none'}`,
  ];
  return parts.filter(Boolean).join('; ') || 'no verdict';
}

export function judge(label: Label, triage: Triage): Judgement {
  const { causes, reason, root, remedy: allowed, undecidable } = label;
  const verdict = subjectOf(label, triage)?.verdict;
  const incident = triage.incidents.find((each) => each.root?.name === root) ?? triage.incidents[0];
  const named = verdict ? [verdict.cause, ...(undecidable ? verdict.alternatives : [])] : [];
  const causeFits = causes.length === 0 ? Boolean(root) || !verdict : named.some((cause) => causes.includes(cause));
  const verdicts = causes.length === 0 ? triage.containers.map((each) => each.verdict) : [verdict];
  // The screens show no button for a provisional verdict.
  const remedies = verdicts.map((each) => (each?.provisional ? null : each?.remedy));
  const resizesInVain = verdicts.some(
    (each) => each?.actions.some(({ kind }) => kind === 'resources') && !causes.includes(each.cause),
  );
  const cannotHelp =
    resizesInVain ||
    remedies.some((remedy) => remedy && !(typeof allowed === 'string' ? remedy.probes[allowed] : allowed));
  const vainTrial = cannotHelp && Boolean(undecidable) && verdict?.confidence === 'possible';
  const uselessButton = cannotHelp && !vainTrial;
  return {
    said: inWords(verdict, incident),
    right:
      causeFits &&
      (!reason || verdict?.reason === reason) &&
      (!root || incident?.root?.name === root) &&
      !uselessButton,
    wronglyConfirmed:
      verdict?.confidence === 'confirmed' && !causes.includes(verdict.cause) && !(root && causes.length === 0),
    uselessButton,
    vainTrial,
  };
}
