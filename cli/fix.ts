import { ALL_RULES } from '@/lib/audit/registry';
import { ProbedeckError } from '@/lib/model/api/errors';
import { loadConfig } from '@/lib/config/config';
import { EVERY_RULE } from '@/lib/engine/files/audit-fixes';
import { fixFiles } from '@/lib/engine/files/fix-files';
import { printEdits, toEditOptions, type EditFlags } from './edit-files';

export interface FixFlags extends EditFlags {
  ensure?: boolean;
  rule?: string[];
}

function rulesNamed(names: string[]): string[] {
  const rules = [...new Set(names.flatMap((name) => name.split(',')))];
  const unknown = rules.find((name) => name !== EVERY_RULE && !ALL_RULES.some(({ id }) => id === name));
  if (unknown === undefined) return rules;
  throw new ProbedeckError('bad-request', `There is no rule ${unknown}. "probedeck audit" names each finding's rule.`);
}

export async function fix({ ensure = false, rule = [], ...flags }: FixFlags): Promise<void> {
  if (!ensure && rule.length === 0)
    throw new ProbedeckError('bad-request', 'Say what to fix: --ensure, --rule ID or --rule all.');
  const fixes = { ensure, rules: rulesNamed(rule) };
  const report = await fixFiles(toEditOptions('fix', flags), fixes, await loadConfig(flags.config));
  printEdits(report, rule.length > 0 ? 'No finding of these rules has a fix to apply.' : 'There are no probes to add.');
}
