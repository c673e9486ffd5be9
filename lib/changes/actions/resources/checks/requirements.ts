/** An entry of a node selector term, or of a quota's scope selector. */
export interface Requirement {
  operator: string;
  values?: string[];
}

/** `value` is undefined for a key that is absent. */
export function meets(value: string | undefined, { operator, values = [] }: Requirement): boolean {
  const listed = value !== undefined && values.includes(value);
  const results: Record<string, boolean> = {
    In: listed,
    NotIn: !listed,
    Exists: value !== undefined,
    DoesNotExist: value === undefined,
    Gt: Number(value) > Number(values[0]),
    Lt: Number(value) < Number(values[0]),
  };
  return results[operator] ?? false;
}
