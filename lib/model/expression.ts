const REFERENCE = /^(var|local|module|data|each|count)\.[\w.-]+$/;

/** An expression of a source file, in a text's place: `var.a` is `${var.a}`, and `"${var.a}-b"` is `${var.a}-b`. */
export function expressionAsText(written: string): string {
  return /^"[^"]*\$\{[^"]*"$/.test(written) ? written.slice(1, -1) : `\${${written}}`;
}

/** The same in the place of a number or a port, where a plain reference cannot be taken for anything else. */
export function expressionAsNumber(written: string): string {
  return REFERENCE.test(written) ? written : expressionAsText(written);
}

/** Whether a name, a label, a port or a number is left to an expression, and so is unknown. */
export function isExpression(value: unknown): value is string {
  return typeof value === 'string' && (value.includes('${') || REFERENCE.test(value));
}
