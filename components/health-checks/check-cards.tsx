import type { ReactNode } from 'react';
import { formatSeconds, listOf } from '@/lib/model/text/format';
import {
  fieldsIn,
  isExpression,
  valueOf,
  type GroupFact,
  type HealthCheck,
  type InstanceGroup,
} from '@/lib/model/health-check/health-check';
import { asWritten, describeCall } from '@/lib/model/health-check/text';
import { formatLocation } from '@/lib/model/files/location';
import { Fact } from '../container/facts';
import { Section } from '../ui/section';
import { describeHang, describeUse, labelOf } from './describe';
import { CheckSetting } from './check-setting';

const DEFAULT_COOLDOWN_SECONDS = 60;

function Pairs({ facts, none }: { facts: GroupFact[]; none: string }): ReactNode {
  if (facts.length === 0) return none;
  return (
    <ul className="font-mono text-xs/5">
      {facts.map(({ name, value }, index) => (
        <li key={index}>
          <span className="text-muted">{name}</span> {value}
        </li>
      ))}
    </ul>
  );
}

function describeLogging({ check }: HealthCheck): string {
  if (!check) return 'Unknown';
  if (isExpression(check.logging)) return `Unknown: ${check.logging.expression}`;
  return check.logging ? 'On' : 'Off, so nothing is logged when a VM becomes unhealthy';
}

function describeCooldown({ autoscaler }: InstanceGroup): string {
  if (!autoscaler) return 'No autoscaler in the same folder';
  const { cooldownSec } = autoscaler;
  if (isExpression(cooldownSec)) return `Unknown: ${cooldownSec.expression}`;
  return cooldownSec === null ? `${formatSeconds(DEFAULT_COOLDOWN_SECONDS)}, the default` : formatSeconds(cooldownSec);
}

export function SettingsCard({ healthCheck }: { healthCheck: HealthCheck }): ReactNode {
  const { check, group, fields, name } = healthCheck;
  const others = [...(check?.groups.filter((other) => other !== name) ?? []), ...(check?.loadBalancers ?? [])];
  const shown = fieldsIn(fields).filter((field) => valueOf(healthCheck, field) !== undefined);
  return (
    <Section title="Settings" aside={check && `${check.resource} · ${formatLocation(check.location)}`}>
      <div className="flex flex-col gap-3 card p-4">
        <code className="rounded bg-sunken px-2 py-1 text-xs/5 wrap-anywhere">{describeCall(healthCheck)}</code>
        {shown.length > 0 && (
          <dl className="flex flex-wrap gap-x-8 gap-y-3">
            {shown.map((field) => (
              <Fact key={field} label={labelOf(field)}>
                <CheckSetting healthCheck={healthCheck} field={field} />
              </Fact>
            ))}
          </dl>
        )}
        <p className="wrap-anywhere">
          If a running app hangs, {describeHang(healthCheck)}.{' '}
          <span className="text-muted">
            {check?.type?.startsWith('HTTP') && 'Only status 200 passes. '}
            {!check && group?.healthCheck && 'Its health check is not defined in the same folder. '}
            {others.length > 0 && `The check is ${group ? 'also ' : ''}used by ${listOf(others)}. `}
            {!group && `Logging: ${describeLogging(healthCheck)}.`}
          </span>
        </p>
      </div>
    </Section>
  );
}

export function GroupCard({ healthCheck, group }: { healthCheck: HealthCheck; group: InstanceGroup }): ReactNode {
  const ports = group.namedPorts.map(({ name, port }) => ({ name, value: String(asWritten(port)) }));
  return (
    <Section title="Instance group" aside="Read-only. These settings affect the impact of recreating a VM.">
      <dl className="grid gap-x-8 gap-y-4 card p-4 sm:grid-cols-2 lg:grid-cols-3">
        <Fact label="Health check use">{describeUse(healthCheck)}</Fact>
        <Fact label="Autoscaler cooldown">{describeCooldown(group)}</Fact>
        <Fact label="Health check logging">{describeLogging(healthCheck)}</Fact>
        <Fact label="Update policy">
          <Pairs facts={group.updatePolicy} none="Not set" />
        </Fact>
        <Fact label="Versions">
          <Pairs facts={group.versions} none="Not set" />
        </Fact>
        <Fact label="Named ports">
          <Pairs facts={ports} none={group.morePorts ? 'Unknown' : 'None'} />
          {group.morePorts && ports.length > 0 && <span className="text-xs text-muted">and possibly more</span>}
        </Fact>
      </dl>
    </Section>
  );
}
