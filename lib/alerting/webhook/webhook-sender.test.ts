import { describe, expect, it, vi } from 'vitest';
import { NOW } from '@/fixtures/scenes';
import { HOOK_PATH, startReceiver } from '@/fixtures/webhook';
import { fakeLog } from '@/fixtures/engine-internals';
import { onTestFinished } from '@/scripts/test-cleanup';
import { openScratchDatabase } from '../../history/database';
import { MAX_QUEUED, Outbox } from '../../history/outbox';
import { WebhookSender, FIRST_RETRY_MS, GIVE_UP_MS, LEASE_MS } from './webhook-sender';
import { send } from './send';

async function setUp() {
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  const [outbox, log] = [new Outbox(openScratchDatabase(), 'channel'), fakeLog()];
  let now = NOW;
  const another = (url = receiver.url) => new WebhookSender({ url, outbox, context: 'prod', log, now: () => now });
  const sender = another();
  const after = (milliseconds, by = sender) => ((now += milliseconds), by.deliver());
  return { ...receiver, outbox, log, sender, another, after };
}

const status =
  (code, headers = {}) =>
  (response) =>
    response.writeHead(code, headers).end(HOOK_PATH);

describe('a message', () => {
  it('is tried again after longer and longer waits, and none overtakes it', async () => {
    const { sender, answers, texts, after } = await setUp();
    answers.push(status(500), (response) => response.destroy());
    for (const text of ['first', 'second']) sender.post(text);
    const sent = [];
    for (const wait of [0, FIRST_RETRY_MS - 1, 1, 2 * FIRST_RETRY_MS - 1, 1, 0, LEASE_MS]) {
      await after(wait);
      sent.push(texts.length);
    }
    expect(sent).toEqual([1, 1, 2, 2, 3, 4, 4]);
    expect(texts).toEqual(['first', 'first', 'first', 'second']);
    expect(sender.deliveries).toEqual({ delivered: 2, retried: 2, dropped: 0 });
  });

  it.each(['120', new Date(NOW + 120_000).toUTCString()])('waits for Retry-After: %s', async (header) => {
    const { sender, answers, texts, after } = await setUp();
    answers.push(status(429, { 'Retry-After': header }));
    sender.post('text');
    for (const wait of [0, 119_999]) await after(wait);
    expect(texts).toHaveLength(1);
    await after(1);
    expect(texts).toHaveLength(2);
  });

  it.each([404, 307])('is dropped on a %i, with a log line that holds no address', async (code) => {
    const { sender, answers, texts, after, log } = await setUp();
    answers.push(status(code, { Location: '/elsewhere' }));
    sender.post('text');
    for (const wait of [0, LEASE_MS]) await after(wait);
    expect(texts).toHaveLength(1);
    expect(log.error).toHaveBeenCalledExactlyOnceWith(expect.stringContaining(`returned HTTP ${code}`), {
      context: 'prod',
    });
    expect(JSON.stringify(log.error.mock.calls)).not.toContain(HOOK_PATH);
  });

  it('is given up once it is old', async () => {
    const { sender, texts, after, outbox } = await setUp();
    sender.post('text');
    await after(GIVE_UP_MS + 1);
    expect([texts, outbox.size(), sender.deliveries.dropped]).toEqual([[], 0, 1]);
  });

  it('waits only so long for an answer', async () => {
    const { url, answers } = await setUp();
    answers.push(() => {});
    expect(await send(url, 'text', NOW, 50)).toMatchObject({ result: 'retried', why: 'did not respond in time' });
  });

  it('gives way to newer ones in a full queue', async () => {
    const { sender, outbox, texts, after } = await setUp();
    for (let index = 0; index < MAX_QUEUED + 5; index++) sender.post(String(index));
    expect([outbox.size(), sender.deliveries.dropped]).toEqual([MAX_QUEUED, 5]);
    for (const wait of [0, 0]) await after(wait);
    expect(texts).toEqual(['0', '6']);
  });

  it('is sent by one of two servers, and by the other if that one dies first', async () => {
    const { sender, another, texts, outbox, after } = await setUp();
    sender.post('shared');
    await Promise.all([sender.deliver(), another().deliver()]);
    sender.post('orphan');
    outbox.take(NOW, LEASE_MS);
    await after(LEASE_MS - 1);
    expect(texts).toEqual(['shared']);
    await after(1);
    expect(texts).toEqual(['shared', 'orphan']);
  });

  it('is not sent again when its delivery could not be recorded', async () => {
    const { sender, texts, outbox, after } = await setUp();
    sender.post('text');
    vi.spyOn(outbox, 'remove').mockImplementationOnce(() => {
      throw new Error('The disk is full.');
    });
    await expect(after(0)).rejects.toThrow('full');
    await after(LEASE_MS);
    expect([texts, outbox.size()]).toEqual([['text'], 0]);
  });
});
