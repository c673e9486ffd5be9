import { join, resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '..');
export const DIST = join(ROOT, 'dist');
export const SHOP_MANIFESTS = join(ROOT, 'demo', 'shop.yaml');
export const RECORDING = join(ROOT, 'demo', 'recording.json');
