/**
 * An expression of a source file in the place of a text or a port, where it must not be taken for one:
 * `var.a` is `${var.a}`, and `"${var.a}-b"` is `${var.a}-b`. In a number's place it stays just as it is written.
 */
export function expressionAsText(written: string): string {
  return /^"[^"]*"$/.test(written) && holdsExpression(written) ? written.slice(1, -1) : `\${${written}}`;
}

export function holdsExpression(value: unknown): boolean {
  return typeof value === 'string' && value.includes('${');
}
