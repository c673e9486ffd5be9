import type { RuleInfo } from '../model/api/audit';
import { HEALTH_CHECK_RULES } from './health-checks/audit-health-check';
import type { Rule } from './rule';
import { cannotFail } from './rules/cannot-fail';
import { costlyExec } from './rules/costly-exec';
import { delayAsStartup } from './rules/delay-as-startup';
import { execCannotRun } from './rules/exec-cannot-run';
import { execNeedsShell } from './rules/exec-needs-shell';
import { execOverruns } from './rules/exec-overruns';
import { execTimeout } from './rules/exec-timeout';
import { hpaCountsWarmUp } from './rules/hpa-counts-warm-up';
import { invalidProbe } from './rules/invalid-probe';
import { keepsFailing } from './rules/keeps-failing';
import { killedBeforeUnready } from './rules/killed-before-unready';
import { killedTogether } from './rules/killed-together';
import { killedWhileStarting } from './rules/killed-while-starting';
import { livenessDependency } from './rules/liveness-dependency';
import { livenessEndsJob } from './rules/liveness-ends-job';
import { livenessOnMetrics } from './rules/liveness-on-metrics';
import { meshHidesTcp } from './rules/mesh-hides-tcp';
import { misspeltKey } from './rules/misspelt-key';
import { noDrain } from './rules/no-drain';
import { noLiveness } from './rules/no-liveness';
import { noProbes } from './rules/no-probes';
import { noReadiness } from './rules/no-readiness';
import { oneFailureKills } from './rules/one-failure-kills';
import { pdbBlocksDrain } from './rules/pdb-blocks-drain';
import { peerDeadlock } from './rules/peer-deadlock';
import { portByNumber } from './rules/port-by-number';
import { portNameUnknown } from './rules/port-name-unknown';
import { portUndeclared } from './rules/port-undeclared';
import { prestopOutlastsGrace } from './rules/prestop-outlasts-grace';
import { probeHost } from './rules/probe-host';
import { readinessSidePort } from './rules/readiness-side-port';
import { sameAsReadiness } from './rules/same-as-readiness';
import { secretInProbe } from './rules/secret-in-probe';
import { shallowLiveness } from './rules/shallow-liveness';
import { shortStallKills } from './rules/short-stall-kills';
import { sidecarGatesTraffic } from './rules/sidecar-gates-traffic';
import { slowRestart } from './rules/slow-restart';
import { startOutlastsRollout } from './rules/start-outlasts-rollout';
import { startupAddsNoTime } from './rules/startup-adds-no-time';
import { tightTimeout } from './rules/tight-timeout';
import { timeoutOverPeriod } from './rules/timeout-over-period';
import { unexpandedVariable } from './rules/unexpanded-variable';
import { ungatedRollout } from './rules/ungated-rollout';
import { waypointIgnoredProbe } from './rules/waypoint-ignored-probe';
import { waypointInvalidKey } from './rules/waypoint-invalid-key';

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
  oneFailureKills,
  shortStallKills,
  sameAsReadiness,
  killedBeforeUnready,
  livenessDependency,
  noReadiness,
  hpaCountsWarmUp,
  execNeedsShell,
  execOverruns,
  execTimeout,
  unexpandedVariable,
  cannotFail,
  meshHidesTcp,
  secretInProbe,
  peerDeadlock,
  prestopOutlastsGrace,
  tightTimeout,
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
