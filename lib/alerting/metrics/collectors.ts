import { RULES } from '../../audit/registry';
import { ChangeStore } from '../../history/change-store';
import { SEVERITIES } from '../../model/api/audit';
import { OUTCOMES, IN_PROGRESS } from '../../model/api/change';
import { sumOf } from '../../model/text/format';
import type { Incident } from '../../model/api/incident';
import { GAP_CODES, SOURCE_STATES } from '../../model/api/status';
import { CAUSE_LABELS, TROUBLES, type Cause } from '../../model/api/verdict';
import { incidentsOf } from '../../triage/incidents/incidents';
import type { Webhook } from '../webhook/webhook';
import type { EngineInternals } from '../../engine/internals';
import type { ContainerTally } from './container-tally';
import type { ReportMetric } from './definitions';

// Each series is there at zero, so that an alert sees it rise. One whose value is not known is left out.

const ROOT_CLASSES = ['node', 'other', 'none'] as const;

export function reportContainers(report: ReportMetric, tally: ContainerTally): void {
  report('containers', tally.containers);
  for (const cause of Object.keys(CAUSE_LABELS) as Cause[]) {
    for (const trouble of TROUBLES) report('troubled_containers', tally.verdicts(cause, trouble), { cause, trouble });
  }
  for (const { id: rule } of RULES) {
    for (const severity of SEVERITIES) report('findings', tally.findings(rule, severity), { rule, severity });
    report('silenced_findings', tally.findings(rule, 'silenced'), { rule });
  }
}

function classOf({ root }: Incident): (typeof ROOT_CLASSES)[number] {
  return root === null ? 'none' : root.kind === 'Node' ? 'node' : 'other';
}

export function reportIncidents(report: ReportMetric, { index }: EngineInternals): void {
  const incidents = incidentsOf(index.troubled());
  for (const root of ROOT_CLASSES) {
    const sizes = incidents
      .filter((incident) => classOf(incident) === root)
      .map(({ containerIds }) => containerIds.length);
    report('incidents', sizes.length, { root });
    report('incident_containers', sumOf(sizes), { root });
  }
}

export function reportChanges(report: ReportMetric, { source, database }: EngineInternals): void {
  const cluster = source.identity();
  const counts = cluster && new ChangeStore(database).countByState(cluster);
  report('storage_problem', database.problem !== null);
  if (!counts || database.problem) return;
  for (const state of [...IN_PROGRESS, ...OUTCOMES]) report('changes', counts.get(state) ?? 0, { state });
}

export function reportCache(report: ReportMetric, { source }: EngineInternals): void {
  const { state: present, synced, staleSince, gaps } = source.status();
  for (const state of SOURCE_STATES) report('cache_state', state === present, { state });
  report('cache_synced', synced);
  for (const { kind, records, relists, errors } of source.watchCounts?.() ?? []) {
    if (synced) report('cache_records', records, { kind });
    report('cache_relists_total', relists, { kind });
    report('cache_errors_total', errors, { kind });
  }
  if (!synced) return;
  report('cache_stale_seconds', staleSince ? Math.max(0, source.now() - Date.parse(staleSince)) / 1000 : 0);
  for (const code of GAP_CODES) report('cache_gaps', gaps.filter((gap) => gap.code === code).length, { code });
}

export function reportWebhook(report: ReportMetric, webhook: Webhook): void {
  const { queued, deliveries } = webhook.counts();
  if (queued !== null) report('webhook_queued_messages', queued);
  for (const [result, count] of Object.entries(deliveries)) report('webhook_deliveries_total', count, { result });
}
