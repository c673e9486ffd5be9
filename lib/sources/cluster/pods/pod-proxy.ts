import type { IncomingMessage } from 'node:http';
import { ProbedeckError } from '../../../model/api/errors';
import { isRelayed, testPathProblem } from '../../../model/probe/test-endpoint';
import { PODS } from '../../kinds';
import type { PodCall, PodReply } from '../../source';
import { parseStatus, type ApiClient } from '../client/api-client';
import { ApiError, isImpersonationRefusal, type ApiStatus } from '../client/api-error';
import { objectPath } from '../client/api-paths';
import { probeHeaders, redirectOf } from './http-probe';
import { readProxyError } from './pod-proxy-error';
import { originalLocation } from './pod-proxy-location';

const MAX_STATUS_LENGTH = 8192;

/** The body is read only far enough to tell whose answer this is, and goes no further. */
async function statusIn(response: IncomingMessage): Promise<ApiStatus | null> {
  let text = '';
  if ((response.statusCode ?? 0) >= 400 && response.headers['content-type']?.includes('json')) {
    for await (const chunk of response) if ((text += chunk).length > MAX_STATUS_LENGTH) break;
  }
  // A short body is drained, so that the next sample does not pay for a new connection.
  if (Number(response.headers['content-length']) <= MAX_STATUS_LENGTH || response.complete) response.resume();
  else response.destroy();
  const status = parseStatus(text);
  return status.kind === 'Status' ? status : null;
}

/** Calls a pod through the API server's `pods/proxy`. No redirect is followed. */
export class PodProxy {
  readonly #client: ApiClient;

  constructor(client: ApiClient) {
    this.#client = client;
  }

  async call(call: PodCall): Promise<PodReply> {
    const { pod, endpoint, headers, deadlineSeconds, signal } = call;
    const { scheme, port, path } = endpoint;
    const problem = testPathProblem(path);
    if (problem) throw new ProbedeckError('bad-request', `The path ${problem}.`);
    const name = `${scheme.toLowerCase()}:${pod.name}:${port}`;
    const url = `${objectPath(PODS, { ...pod, name })}/proxy${path}`;
    const relay = await this.#client.prepareRelay(url, probeHeaders(headers.filter(isRelayed)));
    const deadline = AbortSignal.timeout(Math.ceil(deadlineSeconds * 1000));
    const sentAt = performance.now();
    const elapsed = (): number => Math.round(performance.now() - sentAt) / 1000;
    try {
      const response = await relay(AbortSignal.any([signal, deadline]));
      const seconds = elapsed();
      return { ...(await this.#interpret(response, call)), seconds };
    } catch (error) {
      if (!deadline.aborted) throw error;
      const seconds = elapsed();
      await this.#client.checkServer();
      return { result: 'silent', status: null, seconds, reached: false };
    }
  }

  async #interpret(response: IncomingMessage, call: PodCall): Promise<Omit<PodReply, 'seconds'>> {
    const status = response.statusCode ?? 0;
    const reply = await statusIn(response);
    const message = reply?.message ?? '';
    const failure = readProxyError(message, call.endpoint.port);
    if (failure) return { ...failure, status: null };
    // An app that is built on Kubernetes' libraries rejects a request with the same message as the API server.
    const refusedOnTheWay = message.includes('pods/proxy') || isImpersonationRefusal({ message });
    const refusedByApp = status === 401 || (status === 403 && !refusedOnTheWay);
    if (reply && !refusedByApp) throw new ApiError(status, reply, this.#client.context);
    if (status === 401) await this.#client.checkServer();
    const answer = { result: 'answered', status, reached: true } as const;
    const location = redirectOf(response);
    if (!location) return answer;
    return { ...answer, location: originalLocation(location, this.#client.host, call) };
  }
}
