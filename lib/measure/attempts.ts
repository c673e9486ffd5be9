import { maskText } from '../model/masking/masking';
import type { TestSample } from '../model/probe/probe-test';
import type { TestRoute } from '../model/probe/test-route';
import { isHttp } from '../model/probe/test-endpoint';
import { truncate } from '../model/text/format';
import { stripTerminalEscapes } from '../model/text/visible';
import type { PodCaller, PodReply } from '../sources/source';
import { PortCheck } from './port-check';
import { authorityOf, followRedirects } from './redirects';
import type { TestPlan } from './test-plan';

const MAX_OUTPUT_LENGTH = 2000;

export interface Attempt {
  sample: Omit<TestSample, 'ageSeconds'>;
  /** Masked. */
  output?: string;
  /** Throws where the attempt may never have got to the pod. */
  verify?(sample: TestSample): Promise<void>;
}

export interface AttemptOptions {
  plan: TestPlan;
  caller: PodCaller;
  /** For an exec test, with its variables expanded. */
  command: string[];
  signal: AbortSignal;
}

function attemptOf(reply: PodReply, secrets: string[]): Attempt {
  const { result, status, exitCode, grpcStatus, seconds, overheadSeconds, output = '' } = reply;
  // Masked before it is cut, since half a secret would no longer be recognised.
  const masked = truncate(maskText(stripTerminalEscapes(output), secrets).trim(), MAX_OUTPUT_LENGTH);
  return { sample: { result, status, exitCode, grpcStatus, seconds, overheadSeconds }, output: masked || undefined };
}

/** Returns what makes one attempt by this route, as the kubelet makes one. */
export function attempterFor(route: TestRoute, options: AttemptOptions): () => Promise<Attempt> {
  const { plan, caller, command, signal } = options;
  const { replica, endpoint, deadlineSeconds } = plan;
  const { pod } = replica;
  if (endpoint.scheme === 'exec')
    return async () => attemptOf(await caller.exec({ replica, command, deadlineSeconds, signal }), pod.secrets);
  if (!isHttp(endpoint)) {
    const call = { pod: pod.ref, endpoint, headers: [], host: authorityOf(pod, endpoint), deadlineSeconds, signal };
    return async () => attemptOf(await caller.forward(call), pod.secrets);
  }
  if (route === 'portforward') return () => followRedirects({ ...plan, endpoint }, caller.forward, signal);
  const ports = new PortCheck(caller);
  return async () => {
    const { sample, lastCall } = await followRedirects({ ...plan, endpoint }, (call) => ports.call(call), signal);
    return { sample, verify: (kept) => ports.verify(lastCall, kept) };
  };
}
