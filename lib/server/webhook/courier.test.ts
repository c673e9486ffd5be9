import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { NOW } from '@/fixtures/scenes';
import { HOOK_PATH, startReceiver } from '@/fixtures/webhook';
import { fakeLog } from '@/fixtures/workings';
import { openScratchDatabase } from '../../history/database';
import { MOST_QUEUED, Outbox } from '../../history/outbox';
import { Courier, FIRST_RETRY_MS, GIVE_UP_MS, LEASE_MS } from './courier';
import { send } from './send';

async function setUp() {
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  const [outbox, log] = [new Outbox(openScratchDatabase(), 'channel'), fakeLog()];
  let now = NOW;
  const another = (url = receiver.url) => new Courier({ url, outbox, context: 'prod', log, now: () => now });
  const courier = another();
  const after = (milliseconds, by = courier) => ((now += milliseconds), by.deliver());
  return { ...receiver, outbox, log, courier, another, after };
}

const status =
  (code, headers = {}) =>
  (response) =>
    response.writeHead(code, headers).end(HOOK_PATH);

describe('a message', () => {
  it('is tried again after longer and longer waits, and none overtakes it', async () => {
    const { courier, answers, texts, after } = await setUp();
    answers.push(status(500), (response) => response.destroy());
    for (const text of ['first', 'second']) courier.post(text);
    const sent = [];
    for (const wait of [0, FIRST_RETRY_MS - 1, 1, 2 * FIRST_RETRY_MS - 1, 1, 0, LEASE_MS]) {
      await after(wait);
      sent.push(texts.length);
    }
    expect(sent).toEqual([1, 1, 2, 2, 3, 4, 4]);
    expect(texts).toEqual(['first', 'first', 'first', 'second']);
    expect(courier.deliveries).toEqual({ delivered: 2, retried: 2, dropped: 0 });
  });

  it.each(['120', new Date(NOW + 120_000).toUTCString()])('waits for Retry-After: %s', async (header) => {
    const { courier, answers, texts, after } = await setUp();
    answers.push(status(429, { 'Retry-After': header }));
    courier.post('text');
    for (const wait of [0, 119_999]) await after(wait);
    expect(texts).toHaveLength(1);
    await after(1);
    expect(texts).toHaveLength(2);
  });

  it.each([404, 307])('is dropped on a %i, with a log line that holds no address', async (code) => {
    const { courier, answers, texts, after, log } = await setUp();
    answers.push(status(code, { Location: '/elsewhere' }));
    courier.post('text');
    for (const wait of [0, LEASE_MS]) await after(wait);
    expect(texts).toHaveLength(1);
    expect(log.error).toHaveBeenCalledExactlyOnceWith(expect.stringContaining(`answered ${code}`), { context: 'prod' });
    expect(JSON.stringify(log.error.mock.calls)).not.toContain(HOOK_PATH);
  });

  it('is given up once it is old', async () => {
    const { courier, texts, after, outbox } = await setUp();
    courier.post('text');
    await after(GIVE_UP_MS + 1);
    expect([texts, outbox.size(), courier.deliveries.dropped]).toEqual([[], 0, 1]);
  });

  it('waits only so long for an answer', async () => {
    const { url, answers } = await setUp();
    answers.push(() => {});
    expect(await send(url, 'text', NOW, 50)).toMatchObject({ result: 'retried', why: 'gave no answer in time' });
  });

  it('gives way to newer ones in a full queue', async () => {
    const { courier, outbox, texts, after } = await setUp();
    for (let index = 0; index < MOST_QUEUED + 5; index++) courier.post(String(index));
    expect([outbox.size(), courier.deliveries.dropped]).toEqual([MOST_QUEUED, 5]);
    for (const wait of [0, 0]) await after(wait);
    expect(texts).toEqual(['0', '6']);
  });

  it('is sent by one of two servers, and by the other if that one dies first', async () => {
    const { courier, another, texts, outbox, after } = await setUp();
    courier.post('shared');
    await Promise.all([courier.deliver(), another().deliver()]);
    courier.post('orphan');
    outbox.take(NOW, LEASE_MS);
    await after(LEASE_MS - 1);
    expect(texts).toEqual(['shared']);
    await after(1);
    expect(texts).toEqual(['shared', 'orphan']);
  });

  it('is not sent again when its delivery could not be recorded', async () => {
    const { courier, texts, outbox, after } = await setUp();
    courier.post('text');
    vi.spyOn(outbox, 'remove').mockImplementationOnce(() => {
      throw new Error('The disk is full.');
    });
    await expect(after(0)).rejects.toThrow('full');
    await after(LEASE_MS);
    expect([texts, outbox.size()]).toEqual([['text'], 0]);
  });
});
