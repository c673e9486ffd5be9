import type { SourceMistake } from '../../model/files/source-notes';
import { attributeOf, blockAt, type Block } from '../hcl/tree';
import { topOf, type ContainerDeclaration } from './containers';
import { numbersIn, SETTINGS } from './settings';

/** Enough of a key to tell which setting was meant, however it is spelt. */
const HINTS: [RegExp, string][] = [
  [/success|period|interval|grace/i, ''],
  [/del[ae]y|init/i, 'initial_delay'],
  [/time|tiem/i, 'timeout'],
  [/fail|thresh/i, 'failure_threshold'],
  [/path/i, 'probe_path'],
];

const ABOUT_PROBES = /prob|liveness|readiness|health|initial_?delay|^timeout|thresh/i;

function meantBy(key: string): string | null {
  return HINTS.find(([pattern]) => pattern.test(key))?.[1] || null;
}

function keysOf(block: Block | undefined): { key: string; line: number; isBlock: boolean }[] {
  return [
    ...(block?.attributes ?? []).map(({ name, line }) => ({ key: name, line, isBlock: false })),
    ...(block?.blocks ?? []).map(({ type, line }) => ({ key: type, line, isBlock: true })),
  ];
}

function unknownInProbe(probe: Block | undefined): SourceMistake[] {
  return keysOf(probe)
    .filter(({ key }) => !SETTINGS.some((setting) => setting.key === key))
    .map(({ key, line }) => {
      const meant = meantBy(key);
      return {
        kind: 'unknown-key',
        key,
        line,
        meant: meant === 'probe_path' ? 'probe_path next to the probe block' : meant,
      };
    });
}

/** `pod` and `sidecar` take no probe settings of their own. */
function unknownAround(block: Block | undefined, takesProbes: boolean): SourceMistake[] {
  return keysOf(block).flatMap(({ key, line, isBlock }): SourceMistake[] => {
    if (!ABOUT_PROBES.test(key) || (takesProbes && key === (isBlock ? 'probe' : 'probe_path'))) return [];
    const setting = meantBy(key);
    const what = setting === 'probe_path' ? setting : `${setting ? `${setting} in ` : ''}a probe block`;
    return [{ kind: 'unknown-key', key, line, meant: takesProbes ? what : `${what} in the container block` }];
  });
}

function topLevelMistakes(top: Block | undefined, container: Block | undefined): SourceMistake[] {
  const [probe, path] = [blockAt(top, 'probe'), attributeOf(top, 'probe_path')];
  const hasOwnPath = attributeOf(container, 'probe_path') !== undefined;
  const flaws: SourceMistake[] = path && hasOwnPath ? [{ kind: 'set-twice', key: 'probe_path', line: path.line }] : [];
  if (!probe) return flaws;
  const { line } = probe;
  if (blockAt(container, 'probe')) return [...flaws, { kind: 'set-twice', key: 'probe', line }];
  const numbers = numbersIn(probe);
  const values = Object.values(numbers);
  const isPlain = values.length === keysOf(probe).length && values.every((value) => typeof value === 'number');
  const differs = SETTINGS.some(({ field, fallback }) => (numbers[field] ?? fallback) !== fallback);
  const movable = isPlain && differs && !hasOwnPath;
  return [...flaws, { kind: 'ignored-block', line, numbers, blanksPath: hasOwnPath && !path, movable }];
}

export function mistakesIn(declaration: ContainerDeclaration): SourceMistake[] {
  const [top, { container, outer }] = [topOf(declaration), declaration];
  return [
    ...topLevelMistakes(top, container),
    ...[top, container].flatMap((holder) => [
      ...unknownAround(holder, true),
      ...unknownInProbe(blockAt(holder, 'probe')),
    ]),
    ...unknownAround(top ? blockAt(top, 'pod') : outer, false),
  ];
}
