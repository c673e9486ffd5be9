import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import type { Access } from '../../../model/api/container';
import { ProbedeckError } from '../../../model/api/errors';
import type { HttpHeader } from '../../../model/probe/probe';
import { isRelayed, testPathProblem } from '../../../model/probe/probe-test';
import type { ObjectRef } from '../../../model/kubernetes/records';
import { PODS } from '../../kinds';
import type { PodCall, PodCaller, PodReply } from '../../source';
import { NEEDED_FOR, type AccessCheck } from '../access/access-reviews';
import { parseStatus, type ApiClient } from '../client/api-client';
import { ApiError, isImpersonationRefusal, type ApiStatus } from '../client/api-error';
import { objectPath } from '../client/api-paths';
import { readProxyError } from './pod-proxy-error';
import { originalLocation } from './pod-proxy-location';

const MAX_STATUS_LENGTH = 8192;
/** Go's client, and so the kubelet, takes any other 3xx as final. */
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

function requestHeaders(headers: HttpHeader[]): OutgoingHttpHeaders {
  const sent: Record<string, string[]> = {};
  for (const { name, value } of headers.filter(isRelayed)) (sent[name.toLowerCase()] ??= []).push(value);
  // Some apps let the kubelet in where they turn others away, and know it by this name.
  return { 'user-agent': 'kube-probe/probedeck', accept: '*/*', ...sent };
}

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
export class PodProxy implements PodCaller {
  readonly #client: ApiClient;
  readonly #check: AccessCheck;

  constructor(client: ApiClient, check: AccessCheck) {
    this.#client = client;
    this.#check = check;
  }

  access({ namespace }: ObjectRef): Promise<Access> {
    const describeDenial = (): string => `A test needs permission to get pods/proxy in ${namespace}.`;
    return this.#check({ ...NEEDED_FOR.tests, namespace }, describeDenial);
  }

  async call(call: PodCall): Promise<PodReply> {
    const { pod, endpoint, headers, deadlineSeconds, signal } = call;
    const { scheme, port, path } = endpoint;
    const problem = testPathProblem(path);
    if (problem) throw new ProbedeckError('bad-request', `The path ${problem}.`);
    const name = `${scheme.toLowerCase()}:${pod.name}:${port}`;
    const url = `${objectPath(PODS, { ...pod, name })}/proxy${path}`;
    const relay = await this.#client.prepareRelay(url, requestHeaders(headers));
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
      await this.#checkApiServer();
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
    if (status === 401) await this.#checkApiServer();
    const answer = { result: 'answered', status, reached: true } as const;
    const { location } = response.headers;
    if (!location || !REDIRECT_STATUSES.includes(status)) return answer;
    return { ...answer, location: originalLocation(location, this.#client.host, call) };
  }

  /** A timeout or a 401 comes from the app only if the API server itself still responds and accepts the login. */
  async #checkApiServer(): Promise<void> {
    await this.#client.json({ path: '/api' });
  }
}
