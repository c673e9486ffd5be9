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
  ['One slow reply kills'],
  ['A short stall kills'],
  ['Killed before being drained'],
  ['Starved into timeouts'],
  ['Killed while booting'],
  ['A delay standing in for a startup probe'],
  ['A startup probe that adds no time'],
  ['A timeout above the period'],
  ['A command with 1 s'],
  ['A command that outlives its timeout'],
  ['A costly command'],
  ['Liveness tied to a dependency', 'What an endpoint or a script checks inside: that cannot be seen from a manifest'],
  ['Probing the metrics page'],
  ['Probing a side port', 'All but Spring Boot: proxies and controllers have a health port on purpose'],
  ['A restart that waits out a long grace period'],
  ['A probe that can never run'],
  ['A variable that is never expanded', 'Inside a shell, where `$(name)` may be meant to run a command'],
  ['A probe that can never fail'],
  ['A secret in a probe', 'Cookies and unknown headers: they are masked, but are seldom credentials'],
  ['A mesh that hides the truth', "HTTP probes under strict mTLS: the mesh's policies are not read"],
  ['A sidecar that gates traffic'],
  ['A serving container with no readiness probe'],
  [
    'A deadlock among starting peers',
    'A headless Service that hides unready pods: most StatefulSets need no peers to start',
  ],
  ['A Job that ends instead of restarting'],
  ['A start that outlasts the rollout'],
  ['An autoscaler that counts warm-up'],
  ['A disruption budget that gives false comfort'],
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
      yieldsTo && `- **Left out beside:** ${listOf(yieldsTo.map(link), 'or')}.`,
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
    "Each rule has a usual severity, which a finding's context can lower and what is observed can raise. [Audit](reference/audit.md) says how, and how to silence a rule.",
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
    'These are the ways in which a probe is known to do harm, with the rules that decide each.',
    table(['', 'Hazard', 'Rules', 'Left out, and why'], hazards),
    'No rule demands a startup probe or a type of handler, as Gatekeeper can be set to. That is a policy: see [Ensure probes](reference/audit.md#ensure-probes).',
  ];
  return format(blocks.join('\n\n'), { ...(await resolveConfig(RULE_REFERENCE)), parser: 'markdown' });
}
