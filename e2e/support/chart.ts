import { fileURLToPath } from 'node:url';

export const CHART = fileURLToPath(new URL('../../deploy/helm/probedeck', import.meta.url));

export function valueFlags(values: object): string[] {
  return Object.entries(values).flatMap(([key, value]) => ['--set-json', `${key}=${JSON.stringify(value)}`]);
}
