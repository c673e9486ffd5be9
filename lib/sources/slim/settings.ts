import { crc32 } from 'node:zlib';
import { canonicalJson, valueAt } from '../../model/collections/json';
import type { ContainerManifest, TemplateManifest } from '../../model/kubernetes/manifest';
import type { Template } from '../../model/kubernetes/records';
import { allContainers } from './pod-spec';

type Setting = [name: string, value: unknown];

/** A source file may have an expression where a list belongs. */
function itemsOf(list: unknown): unknown[] {
  return Array.isArray(list) ? list : [];
}

function checksums(settings: Setting[]): Record<string, number> {
  // Cut to what the engine stores without a box of its own.
  return Object.fromEntries(settings.map(([name, value]) => [name, crc32(canonicalJson(value ?? null)) >>> 2]));
}

function envSource(source: unknown): Setting {
  const secret = valueAt(source, ['secretRef', 'name']);
  return [`env from ${secret ? `Secret ${secret}` : `ConfigMap ${valueAt(source, ['configMapRef', 'name'])}`}`, source];
}

function ofContainer({ env, envFrom, command, args }: ContainerManifest): Setting[] {
  return [
    ...(env ?? []).map(({ name, value, valueFrom }): Setting => [`env variable ${name}`, valueFrom ?? value]),
    ...itemsOf(envFrom).map(envSource),
    ['command', [command ?? null, args ?? null]],
  ];
}

function ofPod({ metadata, spec }: TemplateManifest): Setting[] {
  return [
    ...itemsOf(spec.volumes).map((volume): Setting => [`volume ${valueAt(volume, ['name'])}`, volume]),
    ...Object.entries(metadata?.annotations ?? {}).map(([key, value]): Setting => [`annotation ${key}`, value]),
  ];
}

export function settingsOf(template: TemplateManifest): Template['settings'] {
  return Object.fromEntries([
    ['', checksums(ofPod(template))],
    ...allContainers(template.spec).map((container) => [container.name, checksums(ofContainer(container))]),
  ]) as Template['settings'];
}
