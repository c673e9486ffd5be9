import type { HttpHeader } from './probe';
import { uniqueBy } from '../collections/some';

/** Each name once, as it is first written. Case does not tell headers apart. */
export function headerNames(headers: HttpHeader[]): string[] {
  return uniqueBy(headers, ({ name }) => name.toLowerCase()).map(({ name }) => name);
}

/** A header may be given more than once. */
export function headersNamed(headers: HttpHeader[], name: string): HttpHeader[] {
  return headers.filter((header) => header.name.toLowerCase() === name.toLowerCase());
}
