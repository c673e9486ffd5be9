import * as z from 'zod';
import { ProbedeckError } from '../../../model/api/errors';
import type { PodCommand, PodReply } from '../../source';
import type { ApiClient } from '../client/api-client';
import { ApiError, safeText } from '../client/api-error';
import { openPodStream, within } from './pod-stream';

const STATUS_CHANNEL = 3;
/** As much as the kubelet keeps of a probe's output. */
const MAX_OUTPUT_BYTES = 10 * 1024;
/** In the words of the kubelet, containerd, CRI-O and runc. */
const NOT_RUNNING = /container not found|CONTAINER_EXITED|not (?:created or )?running|stopped (?:container|state)/;
const CANNOT_RUN = /executable file not found|no such file or directory|permission denied|exec format error/i;

const statusSchema = z.object({
  status: z.string(),
  message: z.string().default(''),
  details: z.object({ causes: z.array(z.object({ reason: z.string().optional(), message: z.string() })) }).optional(),
});

type Outcome = Pick<PodReply, 'result' | 'exitCode' | 'output'>;

function append(kept: Buffer, data: Buffer): Buffer {
  const length = Math.min(kept.length + data.length, MAX_OUTPUT_BYTES);
  return length === kept.length ? kept : Buffer.concat([kept, data], length);
}

/** Null for a stream that ended without a whole status. */
function parseExecStatus(bytes: Buffer): z.infer<typeof statusSchema> | null {
  try {
    return statusSchema.parse(JSON.parse(bytes.toString()));
  } catch {
    return null;
  }
}

function outcomeOf(bytes: Buffer): Outcome {
  const reply = parseExecStatus(bytes);
  if (!reply) return { result: 'reset' };
  const { status, message, details } = reply;
  const code = status === 'Success' ? '0' : details?.causes.find(({ reason }) => reason === 'ExitCode')?.message;
  if (code) return { result: 'exited', exitCode: Number(code) };
  if (NOT_RUNNING.test(message)) return { result: 'reset' };
  if (CANNOT_RUN.test(message)) return { result: 'cannot-run', output: message };
  throw new ProbedeckError('cannot-test', `The container runtime could not run the command: ${safeText(message)}.`);
}

/** Runs a command through `pods/exec`, with no input and no terminal. The API cannot stop one that outlasts the deadline. */
export async function execInPod(client: ApiClient, run: PodCommand): Promise<PodReply> {
  const { replica, command, deadlineSeconds, signal } = run;
  const received: Record<'output' | 'status', Buffer> = { output: Buffer.alloc(0), status: Buffer.alloc(0) };
  // Waiting for the stream to close would add a round trip to the time.
  let onStatus: () => void;
  const hasStatus = new Promise<void>((resolve) => (onStatus = resolve));
  const stream = await openPodStream(client, {
    pod: replica.pod.ref,
    subresource: 'exec',
    query: [
      ...Object.entries({ container: replica.spec.name, stdout: 'true', stderr: 'true' }),
      ...command.map((word): [string, string] => ['command', word]),
    ],
    signal,
    onData(channel, data) {
      const part = channel === STATUS_CHANNEL ? 'status' : 'output';
      received[part] = append(received[part], data);
      if (part === 'status' && parseExecStatus(received.status)) onStatus();
    },
  }).catch((error: unknown) => {
    if (error instanceof ApiError && NOT_RUNNING.test(error.reply.message ?? '')) return null;
    throw error;
  });
  if (!stream) return { result: 'reset', status: null, seconds: 0, reached: false };

  const isLate = (await within(deadlineSeconds, Promise.race([hasStatus, stream.closed]))) === null;
  const times = { seconds: stream.elapsed(), overheadSeconds: stream.overheadSeconds };
  stream.close();
  signal.throwIfAborted();
  const outcome: Outcome = isLate ? { result: 'silent' } : outcomeOf(received.status);
  if (outcome.result === 'silent' || outcome.result === 'reset') await client.checkServer();
  return { status: null, reached: true, output: received.output.toString(), ...times, ...outcome };
}
