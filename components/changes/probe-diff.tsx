import clsx from 'clsx';
import { diffLines } from 'diff';
import type { ReactNode } from 'react';
import { stringify } from 'yaml';
import { probeKey, typesIn, type SomeProbes } from '@/lib/model/probe';

function toYaml(probes: SomeProbes): string {
  const present = typesIn(probes).filter((type) => probes[type]);
  return present
    .map((type) => stringify({ [probeKey(type)]: probes[type] }, { sortMapEntries: true, lineWidth: 0 }))
    .join('');
}

export function ProbeDiff({
  before,
  after,
  label = 'Diff',
}: {
  before: SomeProbes;
  after: SomeProbes;
  label?: string;
}): ReactNode {
  const lines = diffLines(toYaml(before), toYaml(after)).flatMap(({ value, added, removed }) =>
    value
      .replace(/\n$/, '')
      .split('\n')
      .map((text) => ({ text, added, removed })),
  );
  return (
    <div role="group" aria-label={label} className="rounded-md bg-sunken py-2 font-mono text-xs/5">
      {lines.map(({ text, added, removed }, index) => (
        <div
          key={index}
          className={clsx(
            'px-3 wrap-anywhere whitespace-pre-wrap',
            added && 'bg-good-soft text-good',
            removed && 'bg-bad-soft text-bad',
          )}
        >
          {(added && '+ ') || (removed && '- ') || '  '}
          {text}
        </div>
      ))}
    </div>
  );
}
