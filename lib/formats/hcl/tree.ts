/** Offsets into the file's text, and the line of the first, from 1. */
export interface HclRange {
  start: number;
  end: number;
  line: number;
}

/** A quoted string or a heredoc is a literal unless it has a `${…}` or a `%{…}` in it. */
export interface Literal extends HclRange {
  kind: 'literal';
  value: string | number | boolean | null;
}

export interface Tuple extends HclRange {
  kind: 'tuple';
  items: Value[];
}

export interface ObjectValue extends HclRange {
  kind: 'object';
  attributes: Attribute[];
}

/** Whatever only the tool that runs the file can work out. */
export interface Expression extends HclRange {
  kind: 'expression';
  written: string;
}

export type Value = Literal | Tuple | ObjectValue | Expression;

/** `name = value`, in a block or in an object. A computed key's name is its expression, as `${…}`. */
export interface Attribute extends HclRange {
  name: string;
  value: Value;
}

export interface Body {
  attributes: Attribute[];
  blocks: Block[];
}

export interface Block extends HclRange, Body {
  kind: 'block';
  type: string;
  labels: string[];
  /** The offset of its opening brace. */
  open: number;
}

type MaybeAttributes = Body | Value | undefined;

export function attributesOf(holder: MaybeAttributes): Attribute[] {
  return holder && 'attributes' in holder ? holder.attributes : [];
}

/** Of an object's repeated keys, the last counts. */
export function attributeOf(holder: MaybeAttributes, name: string): Attribute | undefined {
  return attributesOf(holder).findLast((attribute) => attribute.name === name);
}

/** The value of an attribute, unless it is `null`, which says the same as leaving it out. */
export function valueOf(holder: MaybeAttributes, name: string): Value | undefined {
  const value = attributeOf(holder, name)?.value;
  return value?.kind === 'literal' && value.value === null ? undefined : value;
}

export function blocksOf(body: Body | undefined, type: string): Block[] {
  return body?.blocks.filter((block) => block.type === type) ?? [];
}

/** The first block of each type in turn, each inside the one before. */
export function blockAt(body: Body | undefined, ...types: [string, ...string[]]): Block | undefined {
  const [type, next, ...rest] = types;
  const block = blocksOf(body, type)[0];
  return next === undefined ? block : blockAt(block, next, ...rest);
}

/** A value as JSON, with `unknown` standing in for each expression. */
export function toJson(value: Value, unknown: (expression: Expression) => unknown): unknown {
  switch (value.kind) {
    case 'literal':
      return value.value;
    case 'tuple':
      return value.items.map((item) => toJson(item, unknown));
    case 'object':
      return Object.fromEntries(value.attributes.map((member) => [member.name, toJson(member.value, unknown)]));
    case 'expression':
      return unknown(value);
  }
}
