export const SEND_TIMEOUT_MS = 10_000;

export type SendResult =
  | { result: 'delivered' }
  | { result: 'retried'; why: string; retryAfterMs: number }
  | { result: 'dropped'; why: string };

/** The header holds seconds or a date. */
function retryAfterMs(header: string | null, now: number): number {
  const waitMs = /^\d+$/.test(header ?? '') ? Number(header) * 1000 : Date.parse(header ?? '') - now;
  return waitMs > 0 ? waitMs : 0;
}

/** Never an error's message, nor the answer's body: either may quote the address, which is the secret. */
function describeFailure(error: unknown): string {
  const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException };
  return name === 'TimeoutError' ? 'did not respond in time' : `cannot be reached (${cause?.code ?? 'no connection'})`;
}

/** Posts one message, once. It never rejects. */
export async function send(url: URL, text: string, now: number, limitMs = SEND_TIMEOUT_MS): Promise<SendResult> {
  try {
    const { ok, status, headers, body } = await fetch(url, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify({ text, unfurl_links: false, unfurl_media: false }),
      redirect: 'manual',
      signal: AbortSignal.timeout(limitMs),
    });
    body?.cancel().catch(() => {});
    if (ok) return { result: 'delivered' };
    const why = `returned HTTP ${status}`;
    if (status === 408 || status === 429 || status >= 500)
      return { result: 'retried', why, retryAfterMs: retryAfterMs(headers.get('retry-after'), now) };
    return { result: 'dropped', why: status < 400 ? `${why}, and redirects are not followed` : why };
  } catch (error) {
    return { result: 'retried', why: describeFailure(error), retryAfterMs: 0 };
  }
}
