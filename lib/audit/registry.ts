import type { RuleInfo } from '../model/api/audit';
import { HEALTH_CHECK_RULES } from './health-checks/audit-health-check';
import type { Rule } from './rule';
import { cannotFail } from './rules/exec/cannot-fail';
import { costlyExec } from './rules/exec/costly-exec';
import { delayAsStartup } from './rules/startup/delay-as-startup';
import { execCannotRun } from './rules/exec/exec-cannot-run';
import { execNeedsShell } from './rules/exec/exec-needs-shell';
import { execOverruns } from './rules/exec/exec-overruns';
import { execTimeout } from './rules/exec/exec-timeout';
import { hpaCountsWarmUp } from './rules/startup/hpa-counts-warm-up';
import { invalidProbe } from './rules/validity/invalid-probe';
import { keepsFailing } from './rules/keeps-failing';
import { killedBeforeUnready } from './rules/liveness/killed-before-unready';
import { killedTogether } from './rules/liveness/killed-together';
import { killedWhileStarting } from './rules/startup/killed-while-starting';
import { laxProbe } from './rules/liveness/lax-probe';
import { livenessDependency } from './rules/liveness/liveness-dependency';
import { livenessEndsJob } from './rules/liveness/liveness-ends-job';
import { livenessOnMetrics } from './rules/liveness/liveness-on-metrics';
import { meshHidesTcp } from './rules/handler/mesh-hides-tcp';
import { misspeltKey } from './rules/validity/misspelt-key';
import { noDrain } from './rules/shutdown/no-drain';
import { noLiveness } from './rules/liveness/no-liveness';
import { noProbes } from './rules/no-probes';
import { noReadiness } from './rules/readiness/no-readiness';
import { oneFailureKills } from './rules/liveness/one-failure-kills';
import { pdbBlocksDrain } from './rules/shutdown/pdb-blocks-drain';
import { peerDeadlock } from './rules/readiness/peer-deadlock';
import { portByNumber } from './rules/handler/port-by-number';
import { portNameUnknown } from './rules/handler/port-name-unknown';
import { portUndeclared } from './rules/handler/port-undeclared';
import { prestopOutlastsGrace } from './rules/shutdown/prestop-outlasts-grace';
import { probeHost } from './rules/handler/probe-host';
import { readinessSidePort } from './rules/readiness/readiness-side-port';
import { sameAsReadiness } from './rules/liveness/same-as-readiness';
import { secretInProbe } from './rules/handler/secret-in-probe';
import { shallowLiveness } from './rules/liveness/shallow-liveness';
import { shortStallKills } from './rules/liveness/short-stall-kills';
import { sidecarGatesTraffic } from './rules/readiness/sidecar-gates-traffic';
import { slowRestart } from './rules/liveness/slow-restart';
import { startOutlastsRollout } from './rules/startup/start-outlasts-rollout';
import { startupAddsNoTime } from './rules/startup/startup-adds-no-time';
import { tightTimeout } from './rules/liveness/tight-timeout';
import { timeoutOverPeriod } from './rules/timeout-over-period';
import { unexpandedVariable } from './rules/handler/unexpanded-variable';
import { ungatedRollout } from './rules/readiness/ungated-rollout';
import { waypointIgnoredProbe } from './rules/validity/waypoint-ignored-probe';
import { waypointInvalidKey } from './rules/validity/waypoint-invalid-key';

/** A rule comes after those that it yields to. Findings of one severity keep this order. */
export const RULES: readonly Rule[] = [
  invalidProbe,
  misspeltKey,
  waypointInvalidKey,
  waypointIgnoredProbe,
  portNameUnknown,
  execCannotRun,
  probeHost,
  killedWhileStarting,
  killedTogether,
  execOverruns,
  execTimeout,
  tightTimeout,
  oneFailureKills,
  shortStallKills,
  sameAsReadiness,
  killedBeforeUnready,
  livenessDependency,
  noReadiness,
  hpaCountsWarmUp,
  execNeedsShell,
  unexpandedVariable,
  cannotFail,
  meshHidesTcp,
  secretInProbe,
  peerDeadlock,
  prestopOutlastsGrace,
  laxProbe,
  portUndeclared,
  costlyExec,
  livenessOnMetrics,
  shallowLiveness,
  delayAsStartup,
  startupAddsNoTime,
  startOutlastsRollout,
  timeoutOverPeriod,
  slowRestart,
  livenessEndsJob,
  readinessSidePort,
  sidecarGatesTraffic,
  noProbes,
  noLiveness,
  ungatedRollout,
  noDrain,
  portByNumber,
  pdbBlocksDrain,
  keepsFailing,
];

/** With those for Google health checks: all that a config file or a report may name. */
export const ALL_RULES: readonly RuleInfo[] = [...RULES, ...HEALTH_CHECK_RULES];
