import type { Probe, ProbeType } from '../probe/probe';
import type { ProbeEdits } from '../probe/probe-edit';

/** Worst first. "critical" is for what is broken, or about to be. */
export const SEVERITIES = ['critical', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** What is less severe than this is only counted, until someone asks for it. */
export const DEFAULT_MIN_SEVERITY: Severity = 'warning';

export function isAtLeast(severity: Severity, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold);
}

export interface RuleInfo {
  /** Stable, since annotations, config files and CI systems name it. */
  id: string;
  title: string;
  /** Its usual one. A finding's own may differ. */
  severity: Severity;
  /** What it looks for and why that matters, in plain text. */
  description: string;
  /** What to do about it, in plain text. */
  advice: string;
}

export interface AuditSettings {
  /** By rule id. A severity holds whatever is observed, and "off" silences. */
  rules: Partial<Record<string, Severity | 'off'>>;
}

export interface Fix {
  /** Masked, and can be posted to /api/changes as it is. */
  probes: ProbeEdits;
  /** With its values: "Raise timeout 1 s → 3 s". */
  label: string;
}

/** Its texts are masked. */
export interface Finding {
  rule: string;
  severity: Severity;
  /** The probe that it is about, or that is missing. */
  probe: ProbeType | null;
  /** The consequence, in one sentence with this container's own numbers. */
  message: string;
  /** What was observed that supports it. Evidence raises its rank. */
  evidence: string | null;
  fix: Fix | null;
  /** Its container has a verdict, whose remedy is then the only fix that it can have. */
  inTriage?: boolean;
  /** The reason that was given for silencing it. */
  silenced: string | null;
}

/** The probes that a container should have. Null adds none, and one with no handler gets a derived one. */
export type EnsurePolicy = Record<ProbeType, Probe | null>;

/** The masked probes that a policy adds to a container, or the reason why it adds none. */
export type Ensured = { probes: ProbeEdits; skipped: null } | { probes: null; skipped: string };
