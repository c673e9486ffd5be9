// A real runtime connects to the pod's own loopback. Here all pods share one, and $POD_IP stands for 0.0.0.0. So a
// connection goes to 127.0.0.1 if one of the pod's own processes listens there, and otherwise to the pod's address.
import { once } from 'node:events';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { Socket } from 'node:net';
import type { Container } from './container';
import type { Channels } from './streaming';

const Channel = { data: 0, error: 1 };
/** As /proc/net/tcp writes them. */
const LOOPBACK = '0100007F';
const LISTENING = '0A';

interface Pod {
  ip: string;
  containers: Container[];
}

/**
 * Node closes a socket when a write fails, and drops what the app sent before it hung up. A real runtime copies each
 * direction apart, and so passes that on.
 */
class AppSocket extends Socket {
  override _writev = undefined;

  override _write(data: Buffer, encoding: BufferEncoding, done: () => void): void {
    super._write(data, encoding, () => done());
  }
}

/** As a link in /proc/PID/fd names it. */
async function loopbackListener(port: number): Promise<string | undefined> {
  const address = `${LOOPBACK}:${port.toString(16).toUpperCase().padStart(4, '0')}`;
  const rows = (await readFile('/proc/net/tcp', 'utf8')).split('\n').map((line) => line.trim().split(/\s+/));
  const inode = rows.find(([, local, , state]) => local === address && state === LISTENING)?.[9];
  return inode && `socket:[${inode}]`;
}

/** A container is a session, whose id is that of its first process. */
async function filesOpenIn({ containers }: Pod): Promise<string[]> {
  const sessions = containers.map(({ child }) => child?.pid);
  const filesOf = async (folder: string): Promise<string[]> => {
    const stat = await readFile(`${folder}/stat`, 'utf8');
    const [, , , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const descriptors = sessions.includes(Number(session)) ? await readdir(`${folder}/fd`) : [];
    return Promise.all(descriptors.map((each) => readlink(`${folder}/fd/${each}`).catch(() => '')));
  };
  const processes = (await readdir('/proc')).filter(Number);
  return (await Promise.all(processes.map((pid) => filesOf(`/proc/${pid}`).catch(() => [])))).flat();
}

async function loopbackOf(pod: Pod, port: number): Promise<string> {
  const listener = await loopbackListener(port);
  return listener && (await filesOpenIn(pod)).includes(listener) ? '127.0.0.1' : pod.ip;
}

/** One port. As in a real runtime, nothing tells the client that the connection was made, only that it was not. */
export async function streamPort(pod: Pod, port: number, { socket, send }: Channels): Promise<void> {
  for (const channel of Object.values(Channel)) send(channel, Buffer.of(port % 256, port >> 8));
  socket.pause();
  const app = new AppSocket().connect(port, await loopbackOf(pod, port));
  app.on('data', (data) => send(Channel.data, data));
  socket.on('message', (message: Buffer) => app.write(message.subarray(1)));
  socket.on('close', () => app.destroy());
  socket.resume();
  await once(app, 'close').catch(({ code }: NodeJS.ErrnoException) => {
    const problem = code === 'ECONNREFUSED' ? 'connect: connection refused' : 'read: connection reset by peer';
    send(Channel.error, `error forwarding port ${port}: tcp4 127.0.0.1:${port}: ${problem}`);
  });
}
