import type { ListedFinding } from '../model/api/audit-report';
import { groupBy } from '../model/collections/some';

export interface MergedFinding extends ListedFinding {
  /** For a rendered container: all that have this finding at this line. The other fields are those of the first. */
  environments?: string[];
  containerIds?: string[];
}

function byEnvironment(a: ListedFinding, b: ListedFinding): number {
  return (a.location?.environment ?? '').localeCompare(b.location?.environment ?? '', 'en');
}

/** Gives one finding for all the environments in which the same line has the same effect. */
export function mergeEnvironments(findings: readonly ListedFinding[]): MergedFinding[] {
  const counts = new Map<string, number>();
  const keyOf = (finding: ListedFinding): unknown => {
    const { rule, severity, probe, silenced, container, workload, location, message } = finding;
    if (!location?.environment) return finding;
    // An overlay may add a prefix or a suffix to each name.
    const effect = [rule, severity, probe, silenced, container, message.replaceAll(workload.name, '')];
    const key = JSON.stringify([location.file, location.line, ...effect]);
    // A loop in a template makes several workloads of one environment from one line.
    const count = (counts.get(key + location.environment) ?? 0) + 1;
    counts.set(key + location.environment, count);
    return key + count;
  };
  return groupBy(findings, keyOf).map((alike) => {
    const [first] = alike.sort(byEnvironment);
    if (!first.location?.environment) return first;
    const environments = alike.flatMap(({ location }) => location?.environment ?? []);
    return { ...first, environments, containerIds: alike.map(({ containerId }) => containerId) };
  });
}
