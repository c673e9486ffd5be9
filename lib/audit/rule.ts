import type { Fix, RuleInfo, Severity } from '../model/api/audit';
import type { Probes, ProbeType, Timing } from '../model/probe/probe';
import type { WorkloadContainer } from '../model/kubernetes/workload';
import type { Observed } from './observed';
import type { ServiceRoute } from './traffic';

/** One container, with what many rules ask of it worked out once. */
export interface RuleInput {
  container: WorkloadContainer;
  /** Not masked: a message quotes a handler through `quoteCall`. */
  probes: Probes;
  /** Null for a probe that is absent, or that has an expression among its numbers. */
  timings: Record<ProbeType, Timing | null>;
  /** The ways in which Services reach this container. */
  routes: ServiceRoute[];
  observed: Observed;
}

/** A rule reports a container once, however many of its probes share the fault. */
export interface RuleMatch {
  probe: ProbeType | null;
  message: string;
  /** Where it is not the rule's usual one. */
  severity?: Severity;
  evidence?: string | null;
  /** It is dropped if it is not valid, if the owner would not honour it, or if Triage or Tune advise otherwise. */
  fix?: Fix | null;
}

export interface Rule extends RuleInfo {
  /** The hazards that it decides, by their numbers in docs/rules.md. */
  hazards?: readonly number[];
  /** The checks of other tools that it stands for. */
  peers?: readonly string[];
  /** Where it disagrees with those on purpose, and why. */
  differs?: string;
  /** Earlier rules that report the same fault. It is left out beside one of them that is as severe and as well supported. */
  yieldsTo?: readonly Rule[];
  /** It reports only what was observed, and is left out beside any finding with evidence that is at least as severe. */
  lastResort?: true;
  check(subject: RuleInput): RuleMatch | null;
}
