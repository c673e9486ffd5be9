import { auditHealthCheck } from '../../audit/health-checks/audit-health-check';
import type { Config } from '../../config/config';
import { formatLocation } from '../../model/files/location';
import { withEdit } from '../../model/health-check/health-check';
import { checksIn, type IndexedCheck } from '../../sources/files/indexes/health-check-index';
import { rewritesFor } from '../../sources/files/write/check-writer';
import { isToFix, whyNotFixed, type Skipped } from './audit-fixes';
import type { PendingEdits } from './pending-edits';

/** Applies the fixes of these rules, one after another, and returns what has none. */
export async function fixHealthCheck(
  { healthCheck: { uid, name, location }, files }: IndexedCheck,
  { rules, config }: { rules: readonly string[]; config: Config },
  pending: PendingEdits,
): Promise<Skipped[]> {
  const subject = `${name} at ${formatLocation(location)}`;
  for (const applied = new Set<string>(); ;) {
    const check = checksIn(files.map((file) => pending.current(file))).find((each) => each.healthCheck.uid === uid);
    if (!check) return [];
    const findings = auditHealthCheck(check.healthCheck, config.audit).filter((finding) => isToFix(finding, rules));
    const fix = findings.find((finding) => finding.fix && !applied.has(finding.fix.label))?.fix;
    if (!fix) return whyNotFixed(findings, rules).map((reason) => ({ subject, reason }));
    try {
      const rewrites = await rewritesFor(check, withEdit(check.healthCheck, fix.settings).settings);
      const probes = Number(applied.size === 0);
      await pending.add([...rewrites].map(([before, after]) => ({ before, after, probes, added: 0 })));
      applied.add(fix.label);
    } catch (error) {
      pending.refuse(error, subject);
      return [];
    }
  }
}
