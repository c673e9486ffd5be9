import { installLab, Lab, type LabOptions } from '../lab/lab';

const LAB_PORT = Number(process.env.PROBEDECK_TEST_LAB_PORT ?? 20443);

/** A lab of the benchmark's own, for as long as `work` takes. */
export async function withLab<Result>(
  signal: AbortSignal,
  work: (lab: Lab) => Promise<Result>,
  options: LabOptions = {},
): Promise<Result> {
  const lab = new Lab(LAB_PORT);
  try {
    await installLab({ signal });
    await lab.up({ backoff: '10s', ...options, signal });
    return await work(lab);
  } finally {
    await lab.down();
  }
}
