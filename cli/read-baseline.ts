import { readFile } from 'node:fs/promises';
import { ProbedeckError } from '@/lib/model/api/errors';
import { baselineSchema, type Baseline } from '@/lib/reports/baseline';
import { decodeText, describeFileError } from '@/lib/sources/text';

export async function readBaseline(path: string): Promise<Baseline> {
  const refusal = (reason: string): ProbedeckError =>
    new ProbedeckError(
      'bad-request',
      `Cannot read the baseline ${path}: ${reason}. To make one, save the output of "probedeck audit -o json".`,
    );
  const bytes = await readFile(path).catch((error: unknown) => Promise.reject(refusal(describeFileError(error))));
  try {
    return baselineSchema.parse(JSON.parse(decodeText(bytes)));
  } catch {
    throw refusal('it is not a JSON report of an audit');
  }
}
