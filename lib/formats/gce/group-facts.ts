import { isExpression, type GroupFact, type InstanceGroup } from '../../model/health-check/health-check';
import { asWritten } from '../../model/health-check/text';
import { attributesOf } from '../hcl/tree';
import { inside, isCertain, isWritten, read, readNumber, readText, type SettingGroup } from './settings';

/** Every setting in it, however deep: "max_surge.fixed" is "3". */
export function factsIn(scope: SettingGroup, prefix = ''): GroupFact[] {
  const { holder, expression, name } = scope;
  if (expression) return [{ name, value: expression.expression }];
  const own = attributesOf(holder).flatMap(({ name: key, value }) => {
    if (value.kind === 'object') return factsIn(inside(scope, key), `${prefix}${key}.`);
    const written = read(scope, key);
    return written === undefined ? [] : [{ name: prefix + key, value: String(asWritten(written)) }];
  });
  const blocks = holder && 'blocks' in holder ? holder.blocks : [];
  return [...own, ...blocks.flatMap(({ type }) => factsIn(inside(scope, type), `${prefix}${type}.`))];
}

/** Its template, and then its share of the group. */
export function versionIn(scope: SettingGroup, fallbackName: string): GroupFact {
  const facts = factsIn(scope);
  const valueOf = (key: string): string | undefined => facts.find(({ name }) => name === key)?.value;
  if (scope.expression) return { name: fallbackName, value: scope.expression.expression };
  const rest = facts.filter(({ name }) => name !== 'name' && name !== 'instance_template');
  const parts = [valueOf('instance_template'), ...rest.map(({ name, value }) => `${name} ${value}`)];
  return { name: valueOf('name') ?? fallbackName, value: parts.filter(Boolean).join(', ') };
}

export function namedPortIn(scope: SettingGroup, name: string, key: string): InstanceGroup['namedPorts'] {
  const port = readNumber(scope, key);
  return port === undefined || typeof port === 'string' ? [] : [{ name, port }];
}

export function autoscalerIn(policy: SettingGroup): InstanceGroup['autoscaler'] {
  const cooldown = readNumber(policy, 'cooldown_period');
  return { cooldownSec: cooldown === undefined || typeof cooldown === 'string' ? null : cooldown };
}

/** Resources and the module spell all this alike. */
export function healingIn(group: SettingGroup): Pick<InstanceGroup, 'autohealing' | 'healthCheck'> {
  const policy = inside(group, 'auto_healing_policies');
  const healthCheck = asWritten(readText(policy, 'health_check')) ?? null;
  if (!isCertain(policy)) return { healthCheck, autohealing: isWritten(policy) ? 'unknown' : 'off' };
  const lifecycle = inside(group, 'instance_lifecycle_policy');
  const [own, fallback] = ['on_failed_health_check', 'default_action_on_failure'].map((key) =>
    readText(lifecycle, key),
  );
  const action = own === undefined || own === 'DEFAULT_ACTION' ? fallback : own;
  if (isExpression(action)) return { healthCheck, autohealing: 'unknown' };
  return { healthCheck, autohealing: action === 'DO_NOTHING' ? 'report-only' : 'on' };
}
