// A pod is an address on the lab's loopback device. Pods share one network namespace, so a process listens on $POD_IP.
import { join } from 'node:path';
import { execInContainer, startContainer, stopContainer, type Container } from './container';
import { ContainerState, now, SandboxState } from './cri';
import type { ContainerConfig, Filter, Id, SandboxConfig } from './cri';
import { Registry } from './registry';
import { streamExec } from './stream-exec';
import { streamPort } from './stream-port';
import { offerStream } from './streaming';

interface Sandbox extends SandboxConfig {
  id: string;
  state: number;
  createdAt: string;
  network: { ip: string };
}

interface Query {
  filter: Filter | null;
}

const sandboxes = new Registry<Sandbox>();
const containers = new Registry<Container>();
let addressesGiven = 0;

function nextAddress(): string {
  const index = addressesGiven++;
  return `198.18.${Math.floor(index / 250)}.${(index % 250) + 2}`;
}

function runSandbox(config: SandboxConfig): string {
  const network = { ip: nextAddress() };
  return sandboxes.add((id) => ({ ...config, id, network, state: SandboxState.ready, createdAt: now() }));
}

function membersOf(sandboxId: string): Container[] {
  return containers.list(null).filter((container) => container.sandboxId === sandboxId);
}

async function stopSandbox(id: string): Promise<void> {
  await Promise.all(membersOf(id).map((container) => stopContainer(container, 0)));
  const sandbox = sandboxes.find(id);
  if (sandbox) sandbox.state = SandboxState.notReady;
}

function createContainer(sandboxId: string, config: ContainerConfig): string {
  const { network, logDirectory } = sandboxes.require(sandboxId);
  const declared = Object.fromEntries(config.envs.map(({ key, value }) => [key, value]));
  return containers.add((id) => ({
    ...config,
    id,
    sandboxId,
    env: { PATH: process.env.PATH, LAB_TLS: process.env.LAB_TLS, POD_IP: network.ip, ...declared },
    logPath: join(logDirectory, config.logPath),
    imageRef: config.image.id,
    state: ContainerState.created,
    createdAt: now(),
  }));
}

async function removeContainer(id: string): Promise<void> {
  await stopContainer(containers.find(id), 0);
  containers.remove(id);
}

export const runtimeService = {
  Version: () => ({ version: '0.1.0', name: 'process', runtimeVersion: '1.0.0', apiVersion: 'v1' }),
  Status: () => ({ status: { conditions: ['RuntimeReady', 'NetworkReady'].map((type) => ({ type, status: true })) } }),
  UpdateRuntimeConfig: () => ({}),

  RunPodSandbox: ({ config }: { config: SandboxConfig }) => ({ id: runSandbox(config) }),
  StopPodSandbox: ({ id }: Id) => stopSandbox(id),
  RemovePodSandbox: ({ id }: Id) => sandboxes.remove(id),

  PodSandboxStatus: ({ id }: Id) => ({ status: { ...sandboxes.require(id), linux: { namespaces: { options: {} } } } }),
  ListPodSandbox: ({ filter }: Query) => ({ items: sandboxes.list(filter) }),

  CreateContainer: ({ sandboxId, config }: { sandboxId: string; config: ContainerConfig }) => ({
    id: createContainer(sandboxId, config),
  }),
  StartContainer: ({ id }: Id) => startContainer(containers.require(id)),
  StopContainer: ({ id, timeout }: Id & { timeout: number }) => stopContainer(containers.find(id), timeout),
  RemoveContainer: ({ id }: Id) => removeContainer(id),
  ContainerStatus: ({ id }: Id) => ({ status: containers.require(id) }),
  ListContainers: ({ filter }: Query) => ({ items: containers.list(filter) }),
  ListContainerStats: () => ({}),
  ExecSync: ({ id, command, timeout }: Id & { command: string[]; timeout: number }) =>
    execInContainer(containers.require(id), command, timeout),
  Exec: ({ id, command }: Id & { command: string[] }) => {
    const container = containers.require(id);
    return offerStream((channels) => streamExec(container, command, channels));
  },
  PortForward: ({ id, ports: [port = 0] }: Id & { ports: number[] }) => {
    const { ip } = sandboxes.require(id).network;
    return offerStream((channels) => streamPort({ ip, containers: membersOf(id) }, port, channels));
  },
};
