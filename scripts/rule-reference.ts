import { format, resolveConfig } from 'prettier';
import { join } from 'node:path';
import { HEALTH_CHECK_RULES } from '../lib/audit/health-checks/audit-health-check';
import { ALL_RULES, RULES } from '../lib/audit/registry';
import type { Rule } from '../lib/audit/rule';
import type { RuleInfo } from '../lib/model/api/audit';
import { listOf } from '../lib/model/text/format';
import { ROOT } from './paths';

export const RULE_REFERENCE = join(ROOT, 'docs', 'rules.md');

/** Numbered from 1, each with the part of it that no rule decides, and why. */
export const HAZARDS: [name: string, leftOut?: string][] = [
  ['One slow response restarts the container'],
  ['A short stall restarts the container'],
  ['A restart before traffic has stopped'],
  ['Timeouts from too little CPU'],
  ['A restart during startup'],
  ['A delay instead of a startup probe'],
  ['A startup probe that adds no time'],
  ['A timeout above the period'],
  ['A command with a 1 s timeout'],
  ['A command that runs longer than its timeout'],
  ['An expensive command'],
  [
    'A liveness probe that checks a dependency',
    'What an endpoint or a script checks inside: that cannot be seen from a manifest',
  ],
  ['Probing the metrics endpoint'],
  ['Probing a management port', 'All but Spring Boot: proxies and controllers have a health port on purpose'],
  ['A restart delayed by a long grace period'],
  ['A probe that can never run'],
  ['A variable that is never expanded', 'Inside a shell, where `$(name)` may be meant to run a command'],
  ['A probe that can never fail'],
  ['A secret in a probe', 'Cookies and unknown headers: they are masked, but are seldom credentials'],
  ['A service mesh that hides failures', "HTTP probes under strict mTLS: the mesh's policies are not read"],
  ['A sidecar that stops traffic to the pod'],
  ['A serving container with no readiness probe'],
  [
    'A deadlock among starting peers',
    'A headless Service that hides unready pods: most StatefulSets need no peers to start',
  ],
  ['A Job that ends instead of restarting'],
  ['A startup that exceeds the rollout deadline'],
  ['An autoscaler that counts warm-up'],
  ['A disruption budget that does not limit liveness restarts'],
  ['Requests lost at shutdown', 'Gateway API routes, which are not read'],
];

function link({ id }: RuleInfo): string {
  return `[${id}](#${id})`;
}

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function section({
  id,
  title,
  severity,
  description,
  advice,
  yieldsTo,
  peers,
  differs,
}: Omit<Rule, 'check'>): string[] {
  return [
    `### ${id}`,
    `**${title}** (${severity}). ${description}`,
    [
      `- **What to do:** ${advice}`,
      yieldsTo && `- **Not reported together with:** ${listOf(yieldsTo.map(link), 'or')}.`,
      peers && `- **In other tools:** ${peers.join('; ')}.`,
      differs && `- **Unlike them:** ${differs}`,
    ]
      .filter(Boolean)
      .join('\n'),
  ];
}

export async function ruleReference(): Promise<string> {
  const hazards = HAZARDS.map(([name, leftOut = ''], index) => {
    const rules = RULES.filter((rule) => rule.hazards?.includes(index + 1));
    return [String(index + 1), name, rules.map(link).join(', '), leftOut];
  });
  const blocks = [
    '# Rules',
    '<!-- Generated from lib/audit by `npx tsx scripts/commands/write-rules.ts`. -->',
    'Each rule has a usual severity, which context can lower and observed failures can raise. [Audit](reference/audit.md) explains this, and how to silence a rule.',
    table(
      ['Rule', 'Severity', 'Finds'],
      ALL_RULES.map((rule) => [link(rule), rule.severity, rule.title]),
    ),
    '## Each rule',
    ...RULES.flatMap(section),
    '## Google health checks',
    'These are for [Compute Engine health checks](reference/files.md#google-health-checks) in Terraform files. Only the config file silences them.',
    ...HEALTH_CHECK_RULES.flatMap(section),
    '## Known hazards',
    'These are the ways in which a probe is known to do harm, with the rules that detect each.',
    table(['', 'Hazard', 'Rules', 'Not checked, and why'], hazards),
    'No rule requires a startup probe or a type of handler, as Gatekeeper can. That is a policy: see [Ensure probes](reference/audit.md#ensure-probes).',
  ];
  return format(blocks.join('\n\n'), { ...(await resolveConfig(RULE_REFERENCE)), parser: 'markdown' });
}
