export const MEBIBYTE = 2 ** 20;

const QUANTITY = /^(\+?(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30}))(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d{1,2}))?$/;
const EXPONENTS: Record<string, number> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };

/** In cores or bytes. Null for what is absent, negative, or no Kubernetes quantity. */
export function amountOf(quantity: unknown): number | null {
  const match = typeof quantity === 'string' || typeof quantity === 'number' ? QUANTITY.exec(String(quantity)) : null;
  if (!match) return null;
  const [, digits, binary, decimal, exponent] = match;
  if (binary) return Number(digits) * 1024 ** ('KMGTPE'.indexOf(binary) + 1);
  // Multiplying by 0.001 would make 700m differ from 0.7.
  return Number(`${digits}e${decimal ? EXPONENTS[decimal] : (exponent ?? 0)}`);
}

/** By value, since the API server stores 0.5Gi as 512Mi. */
export function sameQuantity(a: unknown, b: unknown): boolean {
  return amountOf(a) === amountOf(b);
}

/** Rounded up to a whole Mi, and written as the API server would store it. */
export function formatMemory(bytes: number): string {
  const mebibytes = Math.ceil(bytes / MEBIBYTE);
  return mebibytes > 0 && mebibytes % 1024 === 0 ? `${mebibytes / 1024}Gi` : `${mebibytes}Mi`;
}

/** Rounded to a millicore, and written as the API server would store it. */
export function formatCpu(cores: number): string {
  const millicores = Math.round(cores * 1000);
  return millicores % 1000 === 0 ? String(millicores / 1000) : `${millicores}m`;
}
