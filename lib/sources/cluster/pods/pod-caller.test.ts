import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { onTestFinished } from '../../../../scripts/test-cleanup';
import { ApiClient } from '../client/api-client';
import { podCallerOf } from './pod-caller';

// The lab's API server is never far away, and its runtime has no faults of its own.

const pod = { namespace: 'shop', name: 'db-0' };
const { signal } = new AbortController();
const RUN = { replica: { pod: { ref: pod }, spec: { name: 'app' } }, command: ['check'], deadlineSeconds: 20, signal };
const TCP = { pod, endpoint: { scheme: 'TCP', port: 5432 }, headers: [], host: '', deadlineSeconds: 20, signal };

async function callerOf(serve, { beforeUpgrade = () => {}, apiStatus = 200 } = {}) {
  const apiServer = createServer((_, response) => response.writeHead(apiStatus).end('{}'));
  new WebSocketServer({ server: apiServer, verifyClient: () => (beforeUpgrade(), true) }).on('connection', (socket) =>
    serve((channel, text) => socket.send(Buffer.concat([Buffer.of(channel), Buffer.from(text)])), socket),
  );
  onTestFinished(() => void apiServer.close());
  await once(apiServer.listen(0, '127.0.0.1'), 'listening');
  const server = new URL(`http://127.0.0.1:${apiServer.address().port}`);
  return podCallerOf(new ApiClient({ context: 'test', server }, { requestOptions: async () => ({ agent: false }) }));
}

it("takes the API's overhead off a command's time", async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const serve = async (send, socket) => {
    socket.ping();
    await once(socket, 'pong');
    vi.advanceTimersByTime(1500);
    send(3, '{"status":"Success"}');
  };
  const caller = await callerOf(serve, { beforeUpgrade: () => vi.advanceTimersByTime(4000) });
  expect(await caller.exec(RUN)).toMatchObject({ result: 'exited', exitCode: 0, seconds: 1.5, overheadSeconds: 4 });
});

it("does not take a lost connection, or the runtime's own error, for the command's", async () => {
  const cutOff = await callerOf((_, socket) => socket.terminate(), { apiStatus: 503 });
  await expect(cutOff.exec(RUN)).rejects.toMatchObject({ code: 'unreachable' });
  const broken = await callerOf((send) => send(3, '{"status":"Failure","message":"ttrpc: closed"}'));
  await expect(broken.exec(RUN)).rejects.toThrow('runtime could not run the command: ttrpc: closed');
});

it('does not call a port open when forwarding failed', async () => {
  const failing = (error) => (send, socket) => {
    for (const channel of [0, 1]) send(channel, Buffer.of(0x38, 0x15));
    send(1, error);
    socket.close();
  };
  const broken = await callerOf(failing('network namespace for sandbox "a" is closed'));
  await expect(broken.forward(TCP)).rejects.toThrow('runtime could not forward the port: network namespace');
  const cutOff = await callerOf(failing(''), { apiStatus: 503 });
  await expect(cutOff.forward(TCP)).rejects.toMatchObject({ code: 'unreachable' });
});
