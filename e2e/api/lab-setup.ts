import { lab } from './shared-lab';

export async function setup(): Promise<void> {
  await lab.up({ backoff: '10s' });
}

export async function teardown(): Promise<void> {
  await lab.down();
}
