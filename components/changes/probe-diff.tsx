import { diffLines } from 'diff';
import { dump } from 'js-yaml';
import type { ReactNode } from 'react';
import type { ChangeStep, RollbackView, TemplateDifference } from '@/lib/model/api/change';
import type { ResourceEdits } from '@/lib/model/kubernetes/resources';
import { canonicalJson } from '@/lib/model/collections/json';
import { groupBy } from '@/lib/model/collections/some';
import { fieldsIn, type CheckEdit, type CheckSettings } from '@/lib/model/health-check/health-check';
import { asWritten } from '@/lib/model/health-check/text';
import { probeKey, typesIn, type SomeProbes } from '@/lib/model/probe/probe';
import { DiffLines } from '../ui/diff-lines';

const YAML_STYLE = { lineWidth: -1, quoteStyle: 'double' } as const;

function toYaml(probes: SomeProbes): string {
  const present = typesIn(probes).filter((type) => probes[type]);
  return present
    .map((type) => dump(JSON.parse(canonicalJson({ [probeKey(type)]: probes[type] })), YAML_STYLE))
    .join('');
}

interface DiffProps<Side> {
  before: Side;
  after: Side;
  label?: string;
}

function TextDiff({ before, after, label = 'Diff' }: DiffProps<string>): ReactNode {
  const lines = diffLines(before, after).flatMap(({ value, added, removed }) =>
    value
      .replace(/\n$/, '')
      .split('\n')
      .map((text) => ({ text, added, removed })),
  );
  return <DiffLines label={label} lines={lines} />;
}

export function ProbeDiff({ before, after, label }: DiffProps<SomeProbes>): ReactNode {
  return <TextDiff before={toYaml(before)} after={toYaml(after)} label={label} />;
}

export function CheckDiff({ before, after, label }: DiffProps<CheckSettings | CheckEdit>): ReactNode {
  const toText = (settings: CheckSettings | CheckEdit): string =>
    fieldsIn(settings)
      .filter((field) => settings[field] !== null)
      .map((field) => dump({ [field]: asWritten(settings[field]) }, YAML_STYLE))
      .join('');
  return <TextDiff before={toText(before)} after={toText(after)} label={label} />;
}

function resourcesYaml(edits: ResourceEdits): string {
  const lists = Object.entries(edits)
    .map(([list, values]) => [list, Object.fromEntries(Object.entries(values).filter(([, value]) => value))] as const)
    .filter(([, values]) => Object.keys(values).length > 0);
  return lists.length > 0 ? dump({ resources: Object.fromEntries(lists) }, YAML_STYLE) : '';
}

function sideOf(differences: TemplateDifference[], side: 'before' | 'after', revision: number): string {
  const lines = differences.flatMap(({ field, change, values }) => {
    if (change === (side === 'before' ? 'added' : 'removed')) return [];
    const value = values?.[side] ?? `(hidden value of revision ${revision})`;
    return value.includes('\n') ? `${field}:\n${value.replace(/^/gm, '  ')}\n` : `${field}: ${value}\n`;
  });
  return lines.join('');
}

function RollbackDiff({ from, to, differences }: RollbackView): ReactNode {
  return (
    <div className="flex min-w-0 flex-col gap-2">
      {groupBy(differences, ({ container }) => container).map((own) => {
        const title = own[0].container === null ? 'Pod and workload' : `Container ${own[0].container}`;
        return (
          <div key={title} className="flex flex-col gap-1">
            <p className="text-xs font-medium wrap-anywhere text-muted">{title}</p>
            <TextDiff label={title} before={sideOf(own, 'before', from)} after={sideOf(own, 'after', to)} />
          </div>
        );
      })}
    </div>
  );
}

/** The one place where a step's own diff is drawn. */
export function StepDiff({ step }: { step: ChangeStep }): ReactNode {
  switch (step.action) {
    case 'rollback':
      return step.rollback && <RollbackDiff {...step.rollback} />;
    case 'health-check':
      return step.healthCheck && <CheckDiff {...step.healthCheck} />;
    case 'resources': {
      const { before = {}, after = {} } = step.resources ?? {};
      return <TextDiff before={resourcesYaml(before)} after={resourcesYaml(after)} />;
    }
    case 'probes':
      return <ProbeDiff before={step.before} after={step.after} />;
  }
}
