import { ProbedeckError } from '../model/api/errors';
import type { TestSample } from '../model/probe/probe-test';
import type { PodCall, PodCaller, PodReply } from '../sources/source';

/** The API server gives a TLS handshake 10 s. */
const CONTROL_DEADLINE_SECONDS = 13;

function unreachableError({ pod, endpoint }: PodCall): ProbedeckError {
  return new ProbedeckError(
    'cannot-test',
    `The API server could not connect to port ${endpoint.port} of ${pod.name}, so this says nothing about the app. ` +
      "A firewall or network policy may block the control plane, or the app's connection queue may be full. " +
      'The kubelet probes from the node, and does not use that route.',
  );
}

/** Tells an app that does not answer from a port that the API server's packets never get to. One serves one test. */
export class PortCheck {
  readonly #caller: PodCaller;
  readonly #reached = new Set<number>();

  constructor(caller: PodCaller) {
    this.#caller = caller;
  }

  async call(call: PodCall): Promise<PodReply> {
    const reply = await this.#caller.call(call);
    if (reply.reached) this.#reached.add(call.endpoint.port);
    return reply;
  }

  /** Throws where the call may never have got to the pod. */
  async verify(call: PodCall, { result }: TestSample): Promise<void> {
    if (result === 'unreachable') throw unreachableError(call);
    if (result === 'silent' || result === 'interrupted') await this.#confirm(call);
  }

  /**
   * Throws unless something has come back from the port of this unanswered call. The control request goes to the same
   * port, since firewalls work by port. It has the other scheme, which needs no working handler: a running server
   * rejects it at once, and with a frozen one the TLS handshake times out on a connection that the kernel accepted.
   */
  async #confirm(unanswered: PodCall): Promise<void> {
    const { scheme, port, path } = unanswered.endpoint;
    if (this.#reached.has(port)) return;
    const { reached } = await this.call({
      ...unanswered,
      // The query and the headers may hold secrets that were meant to be encrypted.
      endpoint: { scheme: scheme === 'HTTP' ? 'HTTPS' : 'HTTP', port, path: path.replace(/\?.*/, '') },
      headers: [],
      deadlineSeconds: CONTROL_DEADLINE_SECONDS,
    });
    if (!reached) throw unreachableError(unanswered);
  }
}
