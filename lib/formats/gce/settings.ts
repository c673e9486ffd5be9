import type { CheckExpression } from '../../model/health-check/health-check';
import type { Location } from '../../model/files/location';
import {
  attributeOf,
  blockAt,
  blocksOf,
  valueOf,
  type Block,
  type Body,
  type ObjectValue,
  type Value,
} from '../hcl/tree';

export interface HclFile {
  file: string;
  text: string;
  body: Body;
}

/** A block or an object that holds settings. Resources use the one and modules the other, and both are read alike. */
export interface SettingGroup {
  source: HclFile;
  name: string;
  parent: SettingGroup | null;
  /** Its own, or else that of its nearest parent that is written. */
  line: number;
  /** Absent where it is not written out. */
  holder?: Block | ObjectValue | Body;
  /** What stands in its place, and so for all that is inside it. */
  expression?: CheckExpression;
  /** It is the content of a `dynamic` block, and may or may not come to exist. */
  dynamic?: boolean;
}

/** Where one setting is written, or would be. */
export interface SettingRef {
  scope: SettingGroup;
  key: string;
}

export function settingGroupOf(source: HclFile, block: Block): SettingGroup {
  return { source, name: block.type, parent: null, line: block.line, holder: block };
}

export function textOf({ source }: SettingGroup, { start, end }: Value): string {
  return source.text.slice(start, end);
}

/** Every block of this name, or else the one value. One that is not there is not listed. */
export function allInside(parent: SettingGroup, name: string): SettingGroup[] {
  const { source, line, holder, expression, dynamic } = parent;
  const base = { source, name, parent, line, dynamic };
  if (expression) return [{ ...base, expression }];
  const value = valueOf(holder, name);
  if (value?.kind === 'object') return [{ ...base, line: value.line, holder: value }];
  if (value) return [{ ...base, line: value.line, expression: { expression: textOf(parent, value) } }];
  const blocks = holder && 'blocks' in holder ? holder : undefined;
  const generated = blocksOf(blocks, 'dynamic').filter(({ labels }) => labels[0] === name);
  return [
    ...blocksOf(blocks, name).map((block) => ({ ...base, line: block.line, holder: block })),
    ...generated.map((block) => ({ ...base, line: block.line, holder: blockAt(block, 'content'), dynamic: true })),
  ];
}

export function inside(parent: SettingGroup, name: string): SettingGroup {
  return allInside(parent, name)[0] ?? { source: parent.source, name, parent, line: parent.line };
}

export function isWritten({ holder, expression }: SettingGroup): boolean {
  return holder !== undefined || expression !== undefined;
}

/** Whether it is there whatever the variables are. */
export function isCertain({ holder, dynamic }: SettingGroup): boolean {
  return holder !== undefined && !dynamic;
}

export function read(scope: SettingGroup, key: string): string | number | boolean | CheckExpression | undefined {
  const value = valueOf(scope.holder, key);
  if (!value) return scope.expression;
  return value.kind === 'literal' ? (value.value ?? undefined) : { expression: textOf(scope, value) };
}

/** Terraform turns "30" into 30 where a number is wanted. */
export function readNumber(scope: SettingGroup, key: string): number | string | CheckExpression | undefined {
  const value = read(scope, key);
  if (typeof value === 'boolean') return String(value);
  return typeof value === 'string' && /^-?\d+$/.test(value) ? Number(value) : value;
}

export function readText(scope: SettingGroup, key: string): string | CheckExpression | undefined {
  const value = read(scope, key);
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
}

export function readSwitch(scope: SettingGroup, key: string): boolean | CheckExpression {
  const value = read(scope, key);
  return typeof value === 'object' ? value : String(value) === 'true';
}

export function locate(scope: SettingGroup, key?: string): Location {
  const attribute = key === undefined ? undefined : attributeOf(scope.holder, key);
  return { file: scope.source.file, line: attribute?.line ?? scope.line };
}
