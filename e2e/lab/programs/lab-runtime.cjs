// A container runtime for the kubelet: a container is a plain process, a pod an address on the lab's loopback device.
// It ignores images, mounts and CPU limits, and enforces a memory limit by polling. Pods share one network
// namespace, so a process must listen on $POD_IP. A container without a command runs lab-app.
const { spawn } = require('node:child_process');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const { constants } = require('node:os');
const path = require('node:path');
const { createInterface } = require('node:readline');
const grpc = require('@grpc/grpc-js');
const { loadSync } = require('@grpc/proto-loader');

const [READY, NOT_READY] = [0, 1];
const [CREATED, RUNNING, EXITED] = [0, 1, 2];
const sandboxes = new Map();
const containers = new Map();
let addresses = 0;

const now = () => `${Date.now()}000000`;
const newId = () => randomBytes(32).toString('hex');
const rpcError = (code, details) => Object.assign(new Error(details), { code, details });
const exitCode = (code, signal) => code ?? 128 + constants.signals[signal];
const notOnPath = (command) => `exec: "${command}": executable file not found in $PATH: unknown`;

function find(map, id) {
  if (!map.has(id)) throw rpcError(grpc.status.NOT_FOUND, `${id}: not found`);
  return map.get(id);
}

function list(map, filter) {
  const matches = (item) =>
    (!filter.id || filter.id === item.id) &&
    (!filter.sandboxId || filter.sandboxId === item.sandboxId) &&
    (!filter.state || filter.state.state === item.state) &&
    Object.entries(filter.labels).every(([key, value]) => item.labels[key] === value);
  return { items: [...map.values()].filter((item) => !filter || matches(item)) };
}

function killGroup(child) {
  try {
    process.kill(-child.pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

function enforceMemoryLimit(container) {
  const limit = container.linux?.resources?.memoryLimit;
  if (!limit) return;
  const poll = setInterval(async () => {
    const status = await fs.promises.readFile(`/proc/${container.child.pid}/status`, 'utf8').catch(() => '');
    if (/RssAnon:\s*(\d+)/.exec(status)?.[1] * 1024 > limit) {
      container.reason = 'OOMKilled';
      killGroup(container.child);
    }
  }, 200);
  container.child.on('exit', () => clearInterval(poll));
}

async function start(container) {
  const [command, ...args] = [...(container.command.length ? container.command : ['lab-app']), ...container.args];
  const child = spawn(command, args, { env: container.env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  await once(child, 'spawn').catch(() => {
    const message = notOnPath(command);
    Object.assign(container, { state: EXITED, finishedAt: now(), exitCode: 128, reason: 'StartError', message });
    throw rpcError(grpc.status.UNKNOWN, message);
  });
  Object.assign(container, { child, state: RUNNING, startedAt: now() });
  const log = fs.openSync(container.logPath, 'w'); // stays writable after the kubelet deletes it
  child.on('close', () => fs.closeSync(log));
  for (const stream of ['stdout', 'stderr']) {
    createInterface(child[stream]).on('line', (line) =>
      fs.appendFileSync(log, `${new Date().toISOString()} ${stream} F ${line}\n`),
    );
  }
  child.on('exit', (code, signal) => {
    killGroup(child);
    Object.assign(container, { state: EXITED, finishedAt: now(), exitCode: exitCode(code, signal) });
    container.reason ??= container.exitCode ? 'Error' : 'Completed';
  });
  enforceMemoryLimit(container);
}

async function stop(container, graceSeconds) {
  if (container?.state !== RUNNING) return;
  const force = setTimeout(killGroup, graceSeconds * 1000, container.child);
  container.child.kill('SIGTERM');
  await once(container.child, 'exit');
  clearTimeout(force);
}

function exec({ id, command: [command, ...args], timeout }) {
  const child = spawn(command, args, { env: find(containers, id).env, detached: true });
  const output = { stdout: [], stderr: [] };
  for (const stream in output) child[stream].on('data', (chunk) => output[stream].push(chunk));
  return new Promise((resolve, reject) => {
    const deadline = setTimeout(
      () => {
        reject(rpcError(grpc.status.DEADLINE_EXCEEDED, `timeout ${timeout}s exceeded`));
        killGroup(child);
      },
      (timeout || 3600) * 1000,
    );
    child.on('error', () =>
      reject(rpcError(grpc.status.UNKNOWN, `failed to exec in container: ${notOnPath(command)}`)),
    );
    child.on('close', (code, signal) => {
      clearTimeout(deadline);
      resolve({
        stdout: Buffer.concat(output.stdout),
        stderr: Buffer.concat(output.stderr),
        exitCode: exitCode(code, signal),
      });
    });
  });
}

const RuntimeService = {
  Version: () => ({ version: '0.1.0', name: 'process', runtimeVersion: '1.0.0', apiVersion: 'v1' }),
  Status: () => ({ status: { conditions: ['RuntimeReady', 'NetworkReady'].map((type) => ({ type, status: true })) } }),
  RunPodSandbox({ config }) {
    const id = newId();
    const network = { ip: `198.18.${Math.floor(addresses / 250)}.${(addresses++ % 250) + 2}` };
    sandboxes.set(id, {
      ...config,
      id,
      network,
      state: READY,
      createdAt: now(),
      linux: { namespaces: { options: {} } },
    });
    return { id };
  },
  async StopPodSandbox({ id }) {
    await Promise.all([...containers.values()].filter((c) => c.sandboxId === id).map((c) => stop(c, 0)));
    if (sandboxes.has(id)) sandboxes.get(id).state = NOT_READY;
  },
  RemovePodSandbox: ({ id }) => void sandboxes.delete(id),
  PodSandboxStatus: ({ id }) => ({ status: find(sandboxes, id) }),
  ListPodSandbox: ({ filter }) => list(sandboxes, filter),
  CreateContainer({ sandboxId, config }) {
    const id = newId();
    const { network, logDirectory } = find(sandboxes, sandboxId);
    const env = { PATH: process.env.PATH, LAB_TLS: process.env.LAB_TLS, POD_IP: network.ip };
    for (const { key, value } of config.envs) env[key] = value;
    const logPath = path.join(logDirectory, config.logPath);
    containers.set(id, {
      ...config,
      id,
      sandboxId,
      env,
      logPath,
      imageRef: config.image.id,
      state: CREATED,
      createdAt: now(),
    });
    return { id };
  },
  StartContainer: ({ id }) => start(find(containers, id)),
  StopContainer: ({ id, timeout }) => stop(containers.get(id), timeout),
  RemoveContainer: ({ id }) => stop(containers.get(id), 0).then(() => void containers.delete(id)),
  ListContainers: ({ filter }) => list(containers, filter),
  ContainerStatus: ({ id }) => ({ status: find(containers, id) }),
  ExecSync: exec,
  ListContainerStats() {},
  UpdateRuntimeConfig() {},
};

const ImageService = {
  ListImages() {},
  ImageStatus: ({ image }) => ({ image: { id: image.id, tags: [image.id], size: 1, uid: { value: 65532 } } }), // for runAsNonRoot
  PullImage: ({ image }) => image,
  ImageFsInfo: () => ({
    images: [{ timestamp: now(), mountpoint: { id: '/' }, used: { value: 1 }, inodes: { value: 1 } }],
  }),
};

const definition = loadSync('cri.proto', { defaults: true, longs: Number });
const server = new grpc.Server();
for (const [service, methods] of Object.entries({ RuntimeService, ImageService })) {
  const handlers = Object.entries(methods).map(([name, method]) => [
    name,
    (call, reply) =>
      Promise.resolve(call.request)
        .then(method)
        .then((value) => reply(null, value ?? {}), reply),
  ]);
  server.addService(definition[`runtime.v1.${service}`], Object.fromEntries(handlers));
}
server.bindAsync(`unix://${process.argv[2]}`, grpc.ServerCredentials.createInsecure(), (error) => {
  if (error) throw error;
});
